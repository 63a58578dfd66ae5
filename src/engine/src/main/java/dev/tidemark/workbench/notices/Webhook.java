package dev.tidemark.workbench.notices;

import static dev.tidemark.api.TidemarkException.Kind.NEEDS_FIX;
import static dev.tidemark.api.TidemarkException.Kind.PASSING;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.service.ServiceCode;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Retries;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.function.UnaryOperator;

/** Calls an export's {@code webhook} and {@code heartbeat}. An address holds a token, so no message quotes any part of it. */
final class Webhook {
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private final Secrets secrets;
    private final Retries retries;
    private final Duration limit;

    /** Made when it is first needed, and once: a client keeps a thread. It follows no redirect. */
    private static final class Http {
        static final HttpClient CLIENT =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    Webhook(Secrets secrets, Backoff backoff) {
        this(secrets, backoff, LIMIT);
    }

    Webhook(Secrets secrets, Backoff backoff, Duration limit) {
        this.retries = backoff.brief();
        this.secrets = secrets;
        this.limit = limit;
    }

    /** A lost reply makes it arrive twice, which is better than an alert that never comes. */
    void post(Secret address, Collection<Notice> notices) {
        String body = Json.write(Message.of(notices, Instant.now().truncatedTo(ChronoUnit.MILLIS)));
        call(
                address,
                request -> request.header("Content-Type", "application/json; charset=utf-8")
                        .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    /** With GET, the one method that all dead man's switches take. */
    void ping(Secret address) {
        call(address, HttpRequest.Builder::GET);
    }

    private void call(Secret address, UnaryOperator<HttpRequest.Builder> method) {
        String url = secrets.reveal(address).strip();
        retries.run(() -> send(url, method));
    }

    private void send(String address, UnaryOperator<HttpRequest.Builder> method) {
        int status;
        try {
            // As a stream, the reply counts as given with its headers, so a body without end holds up nothing.
            HttpResponse<InputStream> reply = Http.CLIENT.send(
                    method.apply(HttpRequest.newBuilder(URI.create(address)).timeout(limit))
                            .build(),
                    HttpResponse.BodyHandlers.ofInputStream());
            reply.body().close();
            status = reply.statusCode();
        } catch (IllegalArgumentException e) {
            throw ServiceCode.WEBHOOK_UNDELIVERED.needsFix(
                    "Its address is no URL.", "Give one that starts with https://.");
        } catch (HttpTimeoutException e) {
            throw undelivered(PASSING, "It did not answer in time.");
        } catch (IOException e) {
            throw undelivered(PASSING, "It cannot be reached (" + e.getClass().getSimpleName() + ").");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ServiceCode.WEBHOOK_UNDELIVERED.unavailable("Tidemark was stopped first.", "", null);
        }
        if (status / 100 != 2) {
            throw undelivered(
                    Retries.isTransientStatus(status) ? PASSING : NEEDS_FIX, "It answered with HTTP " + status + ".");
        }
    }

    private static TidemarkException undelivered(TidemarkException.Kind kind, String problem) {
        return ServiceCode.WEBHOOK_UNDELIVERED.failure(kind, problem, "Check its address.", null);
    }
}
