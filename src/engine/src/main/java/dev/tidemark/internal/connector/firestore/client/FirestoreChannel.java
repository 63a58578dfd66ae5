package dev.tidemark.internal.connector.firestore.client;

import com.google.api.gax.rpc.ServerStreamingCallable;
import com.google.api.gax.rpc.UnaryCallable;
import com.google.common.base.Stopwatch;
import com.google.firestore.v1.ListenRequest;
import com.google.firestore.v1.ListenResponse;
import com.google.firestore.v1.Target;
import com.google.firestore.v1.TargetChange;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.firestore.FirestoreSettings;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.support.Shared;
import io.grpc.Status;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The channel to one database. It is dialled on first use and shared with other exports, and each method here is one attempt with a bounded wait. */
public final class FirestoreChannel implements AutoCloseable {
    /** Firestore gives up on a query after 60 seconds. A new listener can take longer: Google's Node client waits this long. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    private final FirestoreSettings.Server server;
    private final Secrets secrets;
    private final Duration patience;
    private final Failures failures;
    private volatile Shared<List<Object>, Client>.@Nullable Lease client;
    private volatile boolean answered;
    private volatile boolean closed;

    public FirestoreChannel(FirestoreSettings.Server server, Secrets secrets, Duration patience) {
        this.server = server;
        this.secrets = secrets;
        this.patience = patience;
        failures = new Failures(server);
    }

    static String database(FirestoreSettings.Server server) {
        return "projects/" + server.project() + "/databases/" + server.database();
    }

    /** What the name of every document starts with. */
    public static String root(FirestoreSettings.Server server) {
        return database(server) + "/documents";
    }

    String database() {
        return database(server);
    }

    Failures failures() {
        return failures;
    }

    <Q, R> R call(Function<Client, UnaryCallable<Q, R>> method, Q request) {
        Future<R> reply = method.apply(client()).futureCall(request);
        try {
            R response = reply.get(patience.toMillis(), TimeUnit.MILLISECONDS);
            answered = true;
            return response;
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            reply.cancel(true);
            throw failure(e);
        }
    }

    /**
     * Hands the replies to the visitor, on this thread, until they end or it returns false.
     *
     * @return whether it was handed all that the server had; if not, the caller asks again for the rest
     */
    <Q, R> boolean stream(
            Function<Client, ServerStreamingCallable<Q, R>> method,
            Q request,
            ToIntFunction<R> size,
            Predicate<R> visitor) {
        try (Replies<R> replies = new Replies<>(size)) {
            method.apply(client()).call(request, replies);
            R reply = replies.next(patience);
            answered = true;
            while (reply != null && visitor.test(reply)) {
                reply = replies.next(patience);
            }
            return replies.isComplete();
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            throw failure(e);
        }
    }

    /**
     * Hands a target's replies to the visitor, on this thread, until the server ends it without a fault or the visitor
     * returns false. Firestore marks the time about twice a minute while nothing changes, so silence is a fault here too.
     */
    void listen(Target target, Predicate<ListenResponse> visitor) {
        try (Replies<ListenResponse> replies = Replies.unbroken()) {
            client().generated()
                    .listenCallable()
                    .splitCall(replies)
                    .send(ListenRequest.newBuilder()
                            .setDatabase(database(server))
                            .setAddTarget(target)
                            .build());
            Stopwatch loading = Stopwatch.createStarted();
            for (ListenResponse reply = replies.next(patience); reply != null; reply = replies.next(patience)) {
                answered = true;
                TargetChange change = reply.getTargetChange();
                if (change.getTargetChangeType() == TargetChange.TargetChangeType.CURRENT) {
                    loading.reset();
                } else if (reply.hasTargetChange() && loading.elapsed().compareTo(patience) > 0) {
                    // Heartbeats keep a call open whose target makes no headway.
                    throw new TimeoutException();
                }
                if (change.getCause().getCode() != Status.Code.OK.value()) {
                    throw failures.explain(
                            Status.fromCodeValue(change.getCause().getCode())
                                    .withDescription(change.getCause().getMessage()),
                            true);
                } else if (change.getTargetChangeType() == TargetChange.TargetChangeType.REMOVE
                        || !visitor.test(reply)) {
                    return;
                } else if (change.getTargetChangeType() == TargetChange.TargetChangeType.RESET
                        || (loading.isRunning() && !reply.hasTargetChange())) {
                    loading.reset().start();
                }
            }
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            throw failure(e);
        }
    }

    synchronized Client client() {
        if (closed) {
            throw TidemarkException.stopped();
        }
        var open = client;
        if (open == null) {
            open = Client.lease(server, secrets);
            client = open;
        }
        return open.get();
    }

    TidemarkException failure(Exception cause) {
        if (cause instanceof InterruptedException) {
            Thread.currentThread().interrupt();
            return TidemarkException.stopped();
        } else if (cause instanceof TimeoutException) {
            return failures.silence(patience);
        }
        var open = client;
        if (closed || open == null) {
            return TidemarkException.stopped();
        }
        // Otherwise the channel's own back-off would fail the next attempt without dialling.
        open.get().channel().resetConnectBackoff();
        return failures.explain(Status.fromThrowable(cause), answered);
    }

    @Override
    public synchronized void close() {
        closed = true;
        var open = client;
        if (open != null) {
            open.close();
        }
    }
}
