package dev.tidemark.desktop.task;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Keeps tasks, in their order, for an executor that does not exist yet. */
public final class HeldExecutor implements Executor {
    private final List<Runnable> held = new ArrayList<>();
    private @Nullable Executor target;

    @Override
    public synchronized void execute(Runnable task) {
        if (target == null) {
            held.add(task);
        } else {
            target.execute(task);
        }
    }

    public synchronized void releaseTo(Executor executor) {
        target = executor;
        held.forEach(executor::execute);
        held.clear();
    }
}
