package dev.tidemark.internal.connector.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.support.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProxySelector;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.apache.commons.io.IOUtils;
import org.apache.http.ContentTooLongException;
import org.apache.http.Header;
import org.apache.http.HttpHeaders;
import org.apache.http.HttpHost;
import org.apache.http.HttpResponseInterceptor;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.impl.conn.SystemDefaultRoutePlanner;
import org.apache.http.impl.nio.client.HttpAsyncClientBuilder;
import org.apache.http.impl.nio.reactor.IOReactorConfig;
import org.apache.http.message.BasicHeader;
import org.elasticsearch.client.Cancellable;
import org.elasticsearch.client.Request;
import org.elasticsearch.client.RequestOptions;
import org.elasticsearch.client.Response;
import org.elasticsearch.client.ResponseException;
import org.elasticsearch.client.ResponseListener;
import org.elasticsearch.client.RestClient;
import org.elasticsearch.client.RestClientBuilder;
import org.jspecify.annotations.Nullable;

/** Sends calls to the first host that answers. It connects on first use, and makes one attempt per host. */
final class ClusterConnection implements AutoCloseable {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int MOST_CONNECTIONS = 256;

    /** Gateways drop idle connections without a word, and the next call on one would wait out its whole time. */
    private static final long IDLE_MILLIS = 50_000;

    /** Bounds a whole call, in case a reply trickles in without end. */
    private static final int SILENCES_PER_CALL = 5;

    private final SearchSettings.Server server;
    private final Secrets secrets;
    private volatile boolean answered;
    private @Nullable RestClient client;

    ClusterConnection(SearchSettings.Server server, Secrets secrets) {
        this.server = server;
        this.secrets = secrets;
    }

    /** Whether every host is this machine, where compression only costs time. */
    boolean isLocal() {
        return server.urls().stream().map(URI::getHost).allMatch(ClusterConnection::isLoopback);
    }

    /** @throws Rejection if the server answers with an error, or with more than the call's limit */
    InputStream send(Call call) {
        CompletableFuture<Response> reply = new CompletableFuture<>();
        Cancellable running = client().performRequestAsync(request(call), new ResponseListener() {
            @Override
            public void onSuccess(Response response) {
                reply.complete(response);
            }

            @Override
            public void onFailure(Exception failure) {
                reply.completeExceptionally(failure);
            }
        });
        try {
            return body(reply.get(call.silence().toMillis() * SILENCES_PER_CALL, TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            running.cancel();
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        } catch (TimeoutException | IOException e) {
            running.cancel();
            throw NetworkFaults.explain(e, server, answered);
        } catch (ExecutionException e) {
            Throwable failure = requireNonNull(e.getCause());
            if (failure instanceof ResponseException refused) {
                throw rejection(refused.getResponse());
            }
            throw failure instanceof ContentTooLongException
                    ? Rejection.tooLarge()
                    : NetworkFaults.explain(failure, server, answered);
        }
    }

    @Override
    public synchronized void close() {
        IOUtils.closeQuietly(client);
        client = null;
    }

    private static Request request(Call call) {
        Request request = new Request(call.method(), call.target());
        request.setJsonEntity(call.body());
        RequestOptions.Builder options = RequestOptions.DEFAULT.toBuilder();
        options.setHttpAsyncResponseConsumerFactory(() -> new BoundedReply(call.limit()));
        options.setRequestConfig(RequestConfig.custom()
                .setConnectTimeout(CONNECT_MILLIS)
                .setSocketTimeout((int) call.silence().toMillis())
                // A redirect would carry the credentials to whichever host it names.
                .setRedirectsEnabled(false)
                .setAuthenticationEnabled(false)
                .setNormalizeUri(false)
                .build());
        if (call.compressed()) {
            options.addHeader(HttpHeaders.ACCEPT_ENCODING, "gzip");
        }
        request.setOptions(options);
        return request;
    }

    private static InputStream body(Response response) throws IOException {
        return response.getEntity() == null
                ? InputStream.nullInputStream()
                : response.getEntity().getContent();
    }

    private static Rejection rejection(Response response) {
        int status = response.getStatusLine().getStatusCode();
        try (InputStream body = body(response)) {
            return Rejection.of(status, Json.MAPPER.readTree(body));
        } catch (IOException notJson) {
            return Rejection.of(status, MissingNode.getInstance());
        }
    }

    private synchronized RestClient client() {
        if (client == null) {
            Header[] headers = authorization().stream()
                    .map(value -> new BasicHeader(HttpHeaders.AUTHORIZATION, value))
                    .toArray(Header[]::new);
            SSLContext trust = Trust.of(server);
            RestClientBuilder builder = RestClient.builder(server.urls().stream()
                            .map(url -> HttpHost.create(url.getScheme() + "://" + url.getRawAuthority()))
                            .toArray(HttpHost[]::new))
                    .setDefaultHeaders(headers)
                    .setHttpClientConfigCallback(http -> configure(http.setSSLContext(trust)));
            pathPrefix().ifPresent(builder::setPathPrefix);
            client = builder.build();
        }
        return client;
    }

    private HttpAsyncClientBuilder configure(HttpAsyncClientBuilder http) {
        HttpResponseInterceptor onAnswer = (response, context) -> {
            answered = true;
            // The client would log each of these, and a server without security sends one with every reply.
            response.removeHeaders(HttpHeaders.WARNING);
        };
        return http.setMaxConnTotal(MOST_CONNECTIONS)
                .setMaxConnPerRoute(MOST_CONNECTIONS)
                .setRoutePlanner(new SystemDefaultRoutePlanner(ProxySelector.getDefault()))
                .setDefaultIOReactorConfig(
                        IOReactorConfig.custom().setIoThreadCount(2).build())
                .setThreadFactory(new ThreadFactoryBuilder()
                        .setNameFormat("elasticsearch-%d")
                        .setDaemon(true)
                        .build())
                .setKeepAliveStrategy((response, context) -> IDLE_MILLIS)
                .disableCookieManagement()
                .addInterceptorLast(onAnswer);
    }

    private Optional<String> pathPrefix() {
        List<String> paths =
                server.urls().stream().map(URI::getRawPath).distinct().toList();
        if (paths.size() > 1) {
            throw TidemarkException.needsFix(
                    "The addresses in url have different paths.", "Give addresses that differ only in host and port.");
        }
        return Optional.of(paths.get(0)).filter(path -> !path.isEmpty());
    }

    private Optional<String> authorization() {
        if (server.apiKey() != null) {
            // The encoded form has no colon; with one, this is the id and the key that it is made of.
            String key = secrets.reveal(server.apiKey()).strip().replaceFirst("^ApiKey +", "");
            String encoded = key.contains(":") ? base64(key) : key;
            if (!encoded.matches("[\\w+/=-]+")) {
                throw TidemarkException.needsFix(
                        "apiKey has characters that no API key has.", "Use the key's encoded value, or id:api_key.");
            }
            return Optional.of("ApiKey " + encoded);
        }
        return Optional.ofNullable(server.password())
                .map(password -> "Basic " + base64(server.user() + ":" + secrets.reveal(password)));
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    private static boolean isLoopback(@Nullable String host) {
        return host != null
                && (host.equalsIgnoreCase("localhost")
                        || (InetAddresses.isUriInetAddress(host)
                                && InetAddresses.forUriString(host).isLoopbackAddress()));
    }
}
