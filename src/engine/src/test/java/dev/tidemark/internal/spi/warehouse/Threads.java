package dev.tidemark.internal.spi.warehouse;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs rivals. */
public final class Threads {
    private Threads() {}

    public static <T> List<T> atOnce(int count, IntFunction<T> action) {
        Phaser start = new Phaser(count);
        List<CompletableFuture<T>> results = IntStream.range(0, count)
                .mapToObj(number -> CompletableFuture.supplyAsync(
                        () -> {
                            start.arriveAndAwaitAdvance();
                            return action.apply(number);
                        },
                        task -> new Thread(task).start()))
                .toList();
        return results.stream().map(CompletableFuture::join).toList();
    }
}
