package dev.tidemark.internal.connector.google;

import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpRequestInitializer;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.auth.Credentials;
import com.google.auth.http.HttpCredentialsAdapter;
import com.google.cloud.BaseServiceException;
import com.google.cloud.NoCredentials;
import com.google.cloud.ServiceOptions;
import com.google.cloud.http.HttpTransportOptions;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.GoogleLogin;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sets up one of Google's HTTP clients and runs its calls: each once, within a time limit, so that an interrupt ends the
 * wait, and with every failure in plain words.
 */
public final class GoogleHttp implements HttpRequestInitializer {
    public static final HttpTransport TRANSPORT = new NetHttpTransport();

    private static final Duration CONNECT = Duration.ofSeconds(10);
    private static final Duration SILENCE = Duration.ofSeconds(60);
    private static final Duration WHOLE_CALL = Duration.ofMinutes(3);

    /** A thread that is blocked on a socket does not notice an interrupt, so the caller's thread never is. */
    private static final ExecutorService CALLS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("tidemark-google-%d")
            .build());

    public interface Call<T> {
        @Nullable
        T run() throws IOException;
    }

    private final @Nullable URI endpoint;
    private final Supplier<Credentials> credentials;
    private final NetworkErrors networkErrors;
    private final Function<Refusal, TidemarkException> explain;

    /** @param service its name, for messages */
    public GoogleHttp(
            String service,
            @Nullable URI endpoint,
            GoogleLogin login,
            Secrets secrets,
            Function<Refusal, TidemarkException> explain) {
        this.endpoint = endpoint;
        this.credentials = Suppliers.memoize(() -> GoogleAuth.credentials(login, secrets));
        this.networkErrors = new NetworkErrors(endpoint == null ? service : service + " at " + endpoint);
        this.explain = explain;
    }

    /**
     * Without a project and credentials a client would search for both, also at a cloud's metadata address. It needs no
     * real credentials, because {@link #initialize} signs its requests.
     */
    public void configure(ServiceOptions.Builder<?, ?, ?> client, String project) {
        client.setProjectId(project);
        client.setCredentials(NoCredentials.getInstance());
        client.setRetrySettings(ServiceOptions.getNoRetrySettings());
        client.setTransportOptions(
                new HttpTransportOptions(HttpTransportOptions.newBuilder().setHttpTransportFactory(() -> TRANSPORT)) {
                    @Override
                    public HttpRequestInitializer getHttpRequestInitializer(ServiceOptions<?, ?> options) {
                        return GoogleHttp.this;
                    }
                });
        if (endpoint != null) {
            client.setHost(endpoint.toString());
        }
    }

    @Override
    public void initialize(HttpRequest request) {
        request.setConnectTimeout((int) CONNECT.toMillis()).setReadTimeout((int) SILENCE.toMillis());
        // The one repeat follows a 401, with a fresh token. The log would hold the addresses of upload sessions.
        request.setNumberOfRetries(1).setLoggingEnabled(false);
        request.setResponseInterceptor(this::screen);
        if (!(credentials.get() instanceof NoCredentials)) {
            try {
                new HttpCredentialsAdapter(credentials.get()).initialize(request);
            } catch (IOException e) {
                throw networkErrors.ofSignIn(e);
            }
        }
    }

    /** Returns nothing for null, and if the reply has one of the tolerated statuses. */
    public <T> Optional<T> call(Call<T> call, int... tolerated) {
        return call(WHOLE_CALL, call, tolerated);
    }

    public <T> Optional<T> call(Duration limit, Call<T> call, int... tolerated) {
        if (Thread.currentThread().isInterrupted()) {
            throw TidemarkException.stopped();
        }
        Future<Optional<T>> reply = CALLS.submit(() -> Optional.ofNullable(call.run()));
        try {
            Optional<T> result = reply.get(limit.toMillis(), TimeUnit.MILLISECONDS);
            networkErrors.reached();
            return result;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        } catch (TimeoutException e) {
            throw networkErrors.silence();
        } catch (ExecutionException e) {
            Refusal refusal = refusal(e);
            networkErrors.reached();
            if (Ints.contains(tolerated, refusal.status())) {
                return Optional.empty();
            }
            // The cause is left out because it quotes the address, and that of an upload session is a credential.
            throw refusal.status() == 401 ? networkErrors.notSignedIn() : explain.apply(refusal);
        } finally {
            reply.cancel(true);
        }
    }

    private void screen(HttpResponse response) throws IOException {
        HttpRequest request = response.getRequest().setParser(WholeJson.PARSER);
        // The clients take any 404 for a missing table or object. Google's own is JSON, except for a download.
        if (response.getStatusCode() == 404
                && request.getRequestMethod().equals("GET")
                && !request.getUrl().build().contains("alt=media")
                && !String.valueOf(response.getContentType()).contains("json")) {
            response.ignore();
            throw explain.apply(Refusal.parse(404, null));
        }
    }

    /** Finds the service's answer among the clients' wrappers, or throws what kept it from answering. */
    private Refusal refusal(ExecutionException failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof TidemarkException known) {
                throw known;
            } else if (cause instanceof HttpResponseException reply) {
                return Refusal.parse(reply.getStatusCode(), reply.getContent());
            } else if (cause instanceof IOException broken && !(cause.getCause() instanceof BaseServiceException)) {
                throw networkErrors.of(broken);
            }
        }
        Throwables.throwIfInstanceOf(Throwables.getRootCause(failure), Error.class);
        throw networkErrors.notUnderstood(failure);
    }
}
