package dev.tidemark.testkit.google;

import dev.tidemark.testkit.google.grpc.Statuses;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Disconnect;
import dev.tidemark.testkit.google.http.Effect;
import io.grpc.Status;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Something that goes wrong with chosen requests, once unless told otherwise:
 *
 * <pre>{@code server.inject(Fault.on(Call.QUERY).containing("COMMIT").times(2).loseReply())}</pre>
 */
public final class Fault {
    private final Match match;
    private final Effect effect;
    private final AtomicInteger seen = new AtomicInteger();
    private final AtomicInteger hits = new AtomicInteger();

    private Fault(Match match, Effect effect) {
        this.match = match;
        this.effect = effect;
    }

    public static Match on(Call first, Call... others) {
        return new Match(EnumSet.of(first, others), "", 0, 1);
    }

    /** How often the fault has struck, so that a test can prove it did. */
    public int hits() {
        return hits.get();
    }

    Optional<Effect> strike(LoggedRequest request) {
        if (!match.calls().contains(request.call()) || !request.subject().contains(match.text())) {
            return Optional.empty();
        }
        int position = seen.getAndIncrement() - match.skipped();
        if (position < 0 || position >= match.count()) {
            return Optional.empty();
        }
        hits.incrementAndGet();
        return Optional.of(effect);
    }

    /** Which requests a fault strikes. Each method that returns a fault says what then happens. */
    public record Match(Set<Call> calls, String text, int skipped, int count) {

        /** Only requests with this text in their path, SQL, URIs or object name. */
        public Match containing(String part) {
            return new Match(calls, part, skipped, count);
        }

        /** Lets this many matching requests pass first. */
        public Match after(int requests) {
            return new Match(calls, text, requests, count);
        }

        public Match times(int requests) {
            return new Match(calls, text, skipped, requests);
        }

        public Match always() {
            return times(Integer.MAX_VALUE);
        }

        /** Answers with an error and does no work. */
        public Fault answer(int status, String reason) {
            return new Fault(this, new Effect.Before(() -> {
                throw ApiError.injected(status, reason);
            }));
        }

        public Fault quotaExceeded() {
            return answer(403, "quotaExceeded");
        }

        /** Does the work, then answers with an error. */
        public Fault answerAfterWork(int status, String reason) {
            return new Fault(this, new Effect.After(() -> {
                throw ApiError.injected(status, reason);
            }));
        }

        /** Does the work, then closes the connection without a reply. */
        public Fault loseReply() {
            return new Fault(this, new Effect.After(() -> {
                throw new Disconnect();
            }));
        }

        /** Neither works nor answers until the faults are cleared or the server closes. */
        public Fault hang() {
            return new Fault(this, new Effect.Hang());
        }

        /** Accepts the job, which changes nothing and ends DONE with this {@code errorResult}. */
        public Fault failJob(String reason) {
            return failJob(reason, ApiError.injected(400, reason).getMessage());
        }

        public Fault failJob(String reason, String message) {
            return new Fault(this, new Effect.FailJob(reason, message));
        }

        /** Closes the connection halfway through the body. A resumable upload keeps the whole blocks it got. */
        public Fault cutUpload() {
            return new Fault(this, new Effect.CutUpload());
        }

        /** Cancels the script's transaction at its COMMIT, as if another had updated the same table. */
        public Fault conflict() {
            return beforeCommit(() -> {
                throw ApiError.conflict("of this script");
            });
        }

        /** Runs the hook, then serves the request. The hook may call the server. */
        public Fault before(Runnable hook) {
            return new Fault(this, new Effect.Before(hook));
        }

        /** Serves the request, and runs the hook before the reply leaves. */
        public Fault beforeReply(Runnable hook) {
            return new Fault(this, new Effect.After(hook));
        }

        /** Runs the hook while the script's transaction is open, just before its COMMIT. */
        public Fault beforeCommit(Runnable hook) {
            return new Fault(this, new Effect.BeforeCommit(hook));
        }

        /** Ends a call of {@link Call#READ_ROWS} with UNAVAILABLE, once it has sent this many rows. */
        public Fault breakStream(long afterRows) {
            return breakStream(afterRows, Status.Code.UNAVAILABLE);
        }

        public Fault breakStream(long afterRows, Status.Code code) {
            Status status = code.toStatus().withDescription("Injected fault: the stream broke");
            return new Fault(this, new Effect.MidStream(afterRows, flow -> flow.end(status)));
        }

        /** Ends the stream as if it were complete. */
        public Fault endStreamEarly(long afterRows) {
            return new Fault(this, new Effect.MidStream(afterRows, flow -> flow.end(Status.OK)));
        }

        /** From then on, no stream of the session can be read. */
        public Fault expireSession(long afterRows) {
            return new Fault(this, new Effect.MidStream(afterRows, Effect.Flow::expireSession));
        }

        /** Sends nothing more until the client gives up or the faults are cleared. */
        public Fault stallStream(long afterRows) {
            return new Fault(this, new Effect.MidStream(afterRows, Effect.Flow::stall));
        }

        /** Runs the hook, then sends the rest of the stream. */
        public Fault midStream(long afterRows, Runnable hook) {
            return new Fault(this, new Effect.MidStream(afterRows, flow -> hook.run()));
        }

        /** Answers a call of the Storage Read or Write API with RESOURCE_EXHAUSTED, and says when to try again. */
        public Fault rateLimit(Duration retryDelay) {
            return before(() -> {
                throw Statuses.exhausted(retryDelay);
            });
        }
    }
}
