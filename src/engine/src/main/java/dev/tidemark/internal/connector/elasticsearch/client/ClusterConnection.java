package dev.tidemark.internal.connector.elasticsearch.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.aws.SigV4;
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
import org.apache.commons.io.IOUtils;
import org.apache.http.ContentTooLongException;
import org.apache.http.Header;
import org.apache.http.HttpEntity;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpHeaders;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpRequestInterceptor;
import org.apache.http.HttpResponseInterceptor;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.config.ConnectionConfig;
import org.apache.http.conn.util.PublicSuffixMatcher;
import org.apache.http.impl.conn.SystemDefaultRoutePlanner;
import org.apache.http.impl.nio.client.HttpAsyncClientBuilder;
import org.apache.http.impl.nio.reactor.IOReactorConfig;
import org.apache.http.message.BasicHeader;
import org.apache.http.nio.conn.NoopIOSessionStrategy;
import org.apache.http.nio.conn.SchemeIOSessionStrategy;
import org.apache.http.nio.conn.ssl.SSLIOSessionStrategy;
import org.apache.http.nio.reactor.IOSession;
import org.apache.http.nio.reactor.ssl.SSLIOSession;
import org.apache.http.protocol.HttpContext;
import org.apache.http.protocol.HttpCoreContext;
import org.apache.http.util.EntityUtils;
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
public final class ClusterConnection implements AutoCloseable {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int MOST_CONNECTIONS = 256;
    private static final int SOCKET_BUFFER = 64 << 10;

    /** Gateways drop idle connections without a word, and the next call on one would wait out its whole time. */
    private static final long IDLE_MILLIS = 50_000;

    /** Bounds a whole call, in case a reply trickles in without end. */
    private static final int SILENCES_PER_CALL = 5;

    private final SearchSettings.Server server;
    private final Secrets secrets;
    private volatile boolean answered;
    private @Nullable RestClient client;
    private volatile @Nullable SigV4 signer;

    ClusterConnection(SearchSettings.Server server, Secrets secrets) {
        this.server = server;
        this.secrets = secrets;
    }

    /** Whether every host is this machine, where compression only costs time. */
    public boolean isLocal() {
        return server.urls().stream().map(URI::getHost).allMatch(ClusterConnection::isLoopback);
    }

    /** @throws Rejection if the server answers with an error, or with more than the call's limit */
    public InputStream send(Call call) {
        CompletableFuture<Response> reply = new CompletableFuture<>();
        RestClient connected = client();
        Optional.ofNullable(signer).ifPresent(SigV4::refresh);
        Cancellable running = connected.performRequestAsync(request(call), new ResponseListener() {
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
            return body(
                    ofTheRightProduct(reply.get(call.silence().toMillis() * SILENCES_PER_CALL, TimeUnit.MILLISECONDS)));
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
                throw rejection(ofTheRightProduct(refused.getResponse()));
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
        options.setHttpAsyncResponseConsumerFactory(() -> new BoundedReply(call.limit(), ChunkPool.SHARED));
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

    /** Only Elasticsearch sends this header, though a gateway may drop it. */
    private Response ofTheRightProduct(Response response) {
        if (server.product() == Product.OPENSEARCH && response.getHeader("X-Elastic-Product") != null) {
            throw NetworkFaults.wrongType(server);
        }
        return response;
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
            SearchSettings.Aws aws = server.aws();
            signer = aws == null ? null : new SigV4(aws.service(), aws.region(), aws.key(), aws.profile(), secrets);
            Header[] headers = authorization().stream()
                    .map(value -> new BasicHeader(HttpHeaders.AUTHORIZATION, value))
                    .toArray(Header[]::new);
            // Setting up TLS takes a tenth of a second.
            SchemeIOSessionStrategy tls = server.urls().stream().allMatch(url -> "http".equals(url.getScheme()))
                    ? NoopIOSessionStrategy.INSTANCE
                    : tls();
            RestClientBuilder builder = RestClient.builder(server.urls().stream()
                            .map(url -> HttpHost.create(url.getScheme() + "://" + url.getRawAuthority()))
                            .toArray(HttpHost[]::new))
                    .setDefaultHeaders(headers)
                    .setHttpClientConfigCallback(http -> configure(http.setSSLStrategy(tls)));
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
                // For cookies alone, as TLS has its own list.
                .setPublicSuffixMatcher(new PublicSuffixMatcher(List.of(), List.of()))
                .setDefaultConnectionConfig(
                        ConnectionConfig.custom().setBufferSize(SOCKET_BUFFER).build())
                .addInterceptorLast((HttpRequestInterceptor) this::sign)
                .addInterceptorLast(onAnswer);
    }

    /** Here, because only the client knows which host it has chosen. */
    private void sign(HttpRequest request, HttpContext context) throws IOException {
        SigV4 aws = signer;
        if (aws != null) {
            HttpEntity body = request instanceof HttpEntityEnclosingRequest enclosing ? enclosing.getEntity() : null;
            String target = request.getRequestLine().getUri();
            String host = target.startsWith("/")
                    ? HttpCoreContext.adapt(context).getTargetHost().toURI()
                    : "";
            aws.headers(
                            request.getRequestLine().getMethod(),
                            URI.create(host + target),
                            body == null ? new byte[0] : EntityUtils.toByteArray(body))
                    .forEach(request::setHeader);
        }
    }

    /** The host that a session is set up for is the one that is asked for, and that the certificate has to name. */
    private SSLIOSessionStrategy tls() {
        String name = server.tls().serverName();
        return new SSLIOSessionStrategy(Trust.of(server.tls(), secrets)) {
            @Override
            public SSLIOSession upgrade(HttpHost host, IOSession session) throws IOException {
                return super.upgrade(
                        name == null ? host : new HttpHost(name, host.getPort(), host.getSchemeName()), session);
            }
        };
    }

    private Optional<String> pathPrefix() {
        List<String> paths =
                server.urls().stream().map(URI::getRawPath).distinct().toList();
        if (paths.size() > 1) {
            throw CommonCode.INVALID_SETTING.needsFix(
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
                throw CommonCode.INVALID_SETTING.needsFix(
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
