package dev.tidemark.desktop;

import static org.awaitility.Awaitility.await;

import dev.tidemark.desktop.model.Remembered;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Background;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;

/** Stands in for the JavaFX thread in tests with no window: results wait until the test's own thread takes them. */
public final class Loop implements AutoCloseable {
    private final Queue<Runnable> due = new ConcurrentLinkedQueue<>();
    private final Background background = new Background(due::add);

    public Background background() {
        return background;
    }

    /** With its first export selected. */
    public Workspace open(Desk desk) {
        Workspace workspace = Workspace.open(
                desk.workbench(), background, Remembered.read(desk.workbench().home()));
        until(() -> workspace.exports().loaded().get());
        workspace.exports().files().get().stream().findFirst().ifPresent(first -> {
            workspace.exports().select(first.ref());
            until(() -> workspace.exports().open().get() != null);
        });
        return workspace;
    }

    public void until(BooleanSupplier condition) {
        await().pollInSameThread()
                .atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .until(() -> {
                    while (!condition.getAsBoolean()) {
                        Runnable next = due.poll();
                        if (next == null) {
                            return false;
                        }
                        next.run();
                    }
                    return true;
                });
    }

    @Override
    public void close() {
        background.close();
    }
}
