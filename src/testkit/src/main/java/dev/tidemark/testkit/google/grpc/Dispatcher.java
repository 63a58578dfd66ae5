package dev.tidemark.testkit.google.grpc;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.LoggedRequest;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Controls;
import dev.tidemark.testkit.google.http.Disconnect;
import dev.tidemark.testkit.google.http.Effect;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Logs each gRPC request, lets faults strike, and does its work off the network's thread. */
public final class Dispatcher implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("google-grpc-%d")
            .build());
    private final Controls controls;
    private final Function<LoggedRequest, List<Effect>> admission;

    public Dispatcher(Controls controls, Function<LoggedRequest, List<Effect>> admission) {
        this.controls = controls;
        this.admission = admission;
    }

    public static LoggedRequest request(Call call, String path, String details, boolean writes) {
        return new LoggedRequest(call, "POST", path, path + " " + details, writes);
    }

    /** Ends the call unless its routing header names the resource. */
    public static boolean refusesUnrouted(String parameter, String resource, StreamObserver<?> client) {
        boolean unrouted = !Routing.names(parameter, resource);
        if (unrouted) {
            client.onError(
                    Statuses.of(ApiError.invalid("Cannot route: x-goog-request-params does not give " + parameter)));
        }
        return unrouted;
    }

    /** Ends a call as that failure would on Google. */
    public static void fail(StreamObserver<?> client, Throwable cause) {
        StatusRuntimeException failure =
                cause instanceof Disconnect ? Status.UNAVAILABLE.asRuntimeException() : Statuses.of(cause);
        if (failure.getStatus().isOk()) {
            client.onCompleted();
        } else {
            client.onError(failure);
        }
    }

    public static void afterWork(List<Effect> effects) {
        Effect.only(Effect.After.class, effects).forEach(effect -> effect.hook().run());
    }

    public Executor threads() {
        return threads;
    }

    /** For a call with one reply. */
    public <T> void answer(LoggedRequest request, StreamObserver<T> client, Supplier<T> work) {
        serve(request, client, effects -> {
            T reply = work.get();
            afterWork(effects);
            client.onNext(reply);
        });
    }

    /** The call ends when the work does. */
    public void serve(LoggedRequest request, StreamObserver<?> client, Consumer<List<Effect>> work) {
        threads.execute(() -> {
            try {
                work.accept(admit(request));
                client.onCompleted();
            } catch (RuntimeException | AssertionError e) {
                fail(client, e);
            }
        });
    }

    /** Applies the faults that come before the work, on this thread, and returns all that struck. */
    public List<Effect> admit(LoggedRequest request) {
        CountDownLatch release = controls.release();
        List<Effect> effects = admission.apply(request);
        Effect.only(Effect.Before.class, effects)
                .forEach(effect -> effect.hook().run());
        if (effects.contains(new Effect.Hang())) {
            Uninterruptibles.awaitUninterruptibly(release);
            throw new Disconnect();
        }
        return effects;
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
