package dev.tidemark.internal.connector.firestore.client;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.tidemark.api.TidemarkException;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Makes the many small calls of planning a few at a time, since each mostly waits for the network. */
public final class Parallel {
    private static final int THREADS = 8;

    private Parallel() {}

    /** The results in the order of the inputs. The first failure, or an interrupt, stops the other calls. */
    public static <T, R> List<R> map(List<T> inputs, Function<T, R> call) {
        if (inputs.size() < 2) {
            return inputs.stream().map(call).toList();
        }
        ExecutorService threads = Executors.newFixedThreadPool(
                THREADS,
                new ThreadFactoryBuilder()
                        .setDaemon(true)
                        .setNameFormat("firestore-plan-%d")
                        .build());
        try {
            CompletionService<R> calls = new ExecutorCompletionService<>(threads);
            List<Future<R>> results = inputs.stream()
                    .map(input -> calls.submit(() -> call.apply(input)))
                    .toList();
            for (int i = 0; i < results.size(); i++) {
                calls.take().get();
            }
            return results.stream().map(Futures::getUnchecked).toList();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        } finally {
            threads.shutdownNow();
        }
    }
}
