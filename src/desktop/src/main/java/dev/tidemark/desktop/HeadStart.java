package dev.tidemark.desktop;

import dev.tidemark.desktop.model.Remembered;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.HeldExecutor;
import dev.tidemark.desktop.ui.ViewClasses;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.secrets.Keychain;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Opens the workspace, which begins to read the home, on other threads while JavaFX starts. */
final class HeadStart {
    private static final List<String> FIRST_VIEWS = List.of("menus", "sidebar", "runs", "main", "overview");

    private final HeldExecutor window = new HeldExecutor();
    private final CompletableFuture<Workspace> workspace = CompletableFuture.supplyAsync(this::open);

    /** Blocks until it is open. Nothing touches its models from then until {@link #handOver}. */
    Workspace workspace() {
        return workspace.join();
    }

    /** Has what was read meanwhile, and all that follows, delivered on the window's thread. */
    void handOver(Executor thread) {
        window.releaseTo(thread);
    }

    private Workspace open() {
        Workbench workbench = Workbench.open(System.getenv(), Keychain.system());
        Background background = new Background(window);
        background.start(Executors.callable(() -> ViewClasses.preload(FIRST_VIEWS)), done -> {}, problem -> {});
        return Workspace.open(workbench, background, Remembered.read(workbench.home()));
    }
}
