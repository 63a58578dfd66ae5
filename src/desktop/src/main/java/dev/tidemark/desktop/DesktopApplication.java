package dev.tidemark.desktop;

import static java.util.Objects.requireNonNull;

import dev.tidemark.desktop.model.Remembered;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.ui.Theme;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.secrets.Keychain;
import javafx.application.Application;
import javafx.application.Platform;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/** The window's life cycle. Public because JavaFX constructs it; start it through {@link Desktop}. */
public final class DesktopApplication extends Application {
    private final Workbench workbench = Workbench.open(System.getenv(), Keychain.system());
    private final Background background = new Background(Platform::runLater);
    private @Nullable Remembered remembered;

    /** JavaFX calls this before the window's thread has anything to do, so it may read files. */
    @Override
    public void init() {
        Theme.loadFonts();
        remembered = Remembered.read(workbench.home());
    }

    @Override
    public void start(Stage stage) {
        Workspace workspace = Workspace.open(workbench, background, requireNonNull(remembered));
        MainWindow window = new MainWindow(stage, workspace, getHostServices()::showDocument);
        window.show();
        if (getParameters().getRaw().contains(Desktop.DEMO)) {
            window.openSamples();
        }
    }

    @Override
    public void stop() {
        background.close();
        requireNonNull(remembered).write();
    }
}
