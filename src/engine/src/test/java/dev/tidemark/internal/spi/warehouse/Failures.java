package dev.tidemark.internal.spi.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Assertions on how a connector fails. Those that return something return the message. */
public final class Failures {
    private Failures() {}

    public static AbstractStringAssert<?> assertFails(Kind kind, ThrowingCallable action) {
        return assertKind(kind, catchThrowable(action));
    }

    public static AbstractStringAssert<?> assertLoadFailed(Kind kind, LoadOutcome outcome) {
        assertThat(outcome).isInstanceOf(LoadOutcome.Failed.class);
        return assertKind(kind, ((LoadOutcome.Failed) outcome).cause());
    }

    /** For an action that interrupts itself. */
    public static void assertStopsWhenInterrupted(ThrowingCallable action) {
        try {
            assertFails(Kind.STOPPED, action);
        } finally {
            Thread.interrupted();
        }
    }

    /** For an action that would otherwise go on for minutes. */
    public static void assertStopsWhenInterrupted(ThrowingCallable action, Callable<Boolean> underWay) {
        AtomicReference<Throwable> failure = new AtomicReference<>();
        Thread thread = new Thread(() -> failure.set(catchThrowable(action)));
        thread.setDaemon(true);
        thread.start();
        await().atMost(Duration.ofSeconds(30)).until(underWay);
        thread.interrupt();
        await().atMost(Duration.ofSeconds(15)).until(() -> !thread.isAlive());
        assertKind(Kind.STOPPED, failure.get());
    }

    private static AbstractStringAssert<?> assertKind(Kind kind, Throwable failure) {
        assertThat(failure).isInstanceOf(TidemarkException.class);
        assertThat(((TidemarkException) failure).kind())
                .as(failure.getMessage())
                .isEqualTo(kind);
        return assertThat(failure.getMessage());
    }
}
