package dev.tidemark.workbench.schedules;

import static dev.tidemark.api.TidemarkException.Kind.NEEDS_FIX;
import static dev.tidemark.api.TidemarkException.Kind.PASSING;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.service.ServiceCode;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.text.Faults;
import dev.tidemark.workbench.text.Flags;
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
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Posts failures to an export's {@code webhook}. The address holds a token, so no message quotes any part of it. */
public final class Webhook {
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private final Secrets secrets;
    private final Retries retries;
    private final Duration limit;

    /** Made on the first failure, and once: a client keeps a thread. It follows no redirect. */
    private static final class Shared {
        static final HttpClient CLIENT =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    private record Failure(String kind, String code, String problem, String remedy) {}

    /** @param text what a chat shows */
    private record Message(
            String text, String export, String kind, String status, String runId, Instant time, Failure failure) {}

    public Webhook(Secrets secrets, Backoff backoff) {
        this(secrets, backoff, LIMIT);
    }

    public Webhook(Secrets secrets, Backoff backoff, Duration limit) {
        this.retries = backoff.brief();
        this.secrets = secrets;
        this.limit = limit;
    }

    /**
     * Does nothing unless the work failed: being stopped or superseded needs nobody's attention. Never throws.
     *
     * @param listener hears a warning if the message did not arrive
     */
    public void report(@Nullable Secret address, RunRecord.Kind kind, RunSummary summary, Consumer<RunEvent> listener) {
        RunSummary.Failure failure = summary.failure();
        if (address == null || failure == null || summary.status() != RunSummary.Status.FAILED) {
            return;
        }
        try {
            String url = secrets.reveal(address).strip();
            Message message = message(kind, summary, failure);
            // A lost reply makes it arrive twice, which is better than an alert that never comes.
            retries.run(() -> post(url, message));
        } catch (RuntimeException e) {
            listener.accept(new RunEvent.Warned(
                    ServiceCode.WEBHOOK_UNDELIVERED.warning("The webhook was not told of the failure. "
                            + Faults.unexpected(e).getMessage())));
        }
    }

    private static Message message(RunRecord.Kind kind, RunSummary summary, RunSummary.Failure failure) {
        String text = "Tidemark: " + word(kind) + " of " + summary.export() + " failed. " + failure.problem() + " "
                + Flags.remedy(failure);
        return new Message(
                // Slack takes <…> for a link or a mention, and a problem can quote a document's name.
                text.strip().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),
                summary.export(),
                word(kind),
                word(summary.status()),
                summary.runId(),
                Instant.now().truncatedTo(ChronoUnit.MILLIS),
                new Failure(word(failure.kind()), failure.code(), failure.problem(), Flags.remedy(failure)));
    }

    private void post(String address, Message message) {
        int status;
        try {
            // As a stream, the reply counts as given with its headers, so a body without end holds up nothing.
            HttpResponse<InputStream> reply = Shared.CLIENT.send(
                    HttpRequest.newBuilder(URI.create(address))
                            .timeout(limit)
                            .header("Content-Type", "application/json; charset=utf-8")
                            .POST(HttpRequest.BodyPublishers.ofString(Json.write(message)))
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

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
