package dev.tidemark.desktop;

import dev.tidemark.desktop.ui.Theme;
import javafx.application.Application;
import javafx.application.Platform;
import javafx.stage.Stage;

/** The window's life cycle. Public because JavaFX constructs it; start it through {@link Desktop}. */
public final class DesktopApplication extends Application {
    /** Static, because JavaFX makes the application only once it has started. */
    private static final HeadStart HEAD_START = new HeadStart();

    static void open(String[] arguments) {
        launch(DesktopApplication.class, arguments);
    }

    /** JavaFX calls this before the window's thread has anything to do, so it may read files. */
    @Override
    public void init() {
        Theme.loadFonts();
    }

    @Override
    public void start(Stage stage) {
        MainWindow window = new MainWindow(stage, HEAD_START.workspace(), getHostServices()::showDocument);
        HEAD_START.handOver(Platform::runLater);
        window.show();
        if (getParameters().getRaw().contains(Desktop.DEMO)) {
            window.openSamples();
        }
    }

    @Override
    public void stop() {
        HEAD_START.workspace().background().close();
        HEAD_START.workspace().remembered().write();
    }
}
