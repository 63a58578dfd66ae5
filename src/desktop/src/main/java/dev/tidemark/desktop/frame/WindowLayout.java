package dev.tidemark.desktop.frame;

import dev.tidemark.desktop.model.Remembered;
import dev.tidemark.desktop.ui.Theme;
import dev.tidemark.desktop.ui.Views;
import javafx.application.Platform;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ChangeListener;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Rectangle2D;
import javafx.scene.Node;
import javafx.scene.control.SplitPane;
import javafx.scene.input.MouseEvent;
import javafx.stage.Screen;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;

/** The theme, the window's size and the dividers, as the user left them. */
public final class WindowLayout {
    private static final double LEAST_WIDTH = 1000;
    private static final double LEAST_HEIGHT = 620;

    private final Remembered remembered;
    private final BooleanProperty dark;

    public WindowLayout(Remembered remembered) {
        this.remembered = remembered;
        dark = new SimpleBooleanProperty(Boolean.parseBoolean(remembered.get("dark", "")));
        remembered.keep("dark", dark);
        Views.follow(dark, on -> (on ? Theme.DARK : Theme.LIGHT).apply());
    }

    /** The position is left to the system, since the screen that the window was on may be gone. */
    public void place(Stage stage) {
        Rectangle2D screen = Screen.getPrimary().getVisualBounds();

        stage.setWidth(remembered.number("width", LEAST_WIDTH, Math.min(1360, screen.getWidth()), screen.getWidth()));
        stage.setHeight(
                remembered.number("height", LEAST_HEIGHT, Math.min(860, screen.getHeight()), screen.getHeight()));
        // GTK may open a window at its least size in place of the one asked for, so they are the same until it is up.
        stage.setMinWidth(stage.getWidth());
        stage.setMinHeight(stage.getHeight());
        onNextChange(stage.focusedProperty(), () -> {
            stage.setMinWidth(Math.min(LEAST_WIDTH, screen.getWidth()));
            stage.setMinHeight(Math.min(LEAST_HEIGHT, screen.getHeight()));
            if (Boolean.parseBoolean(remembered.get("maximized", ""))) {
                maximize(stage);
            }
        });
        stage.addEventHandler(WindowEvent.WINDOW_HIDING, event -> {
            remembered.put("maximized", stage.isMaximized());
            if (!stage.isMaximized()) {
                remembered.put("width", stage.getWidth());
                remembered.put("height", stage.getHeight());
            }
        });
    }

    /** A window that opens maximised has no size of its own to go back to, so it is given the remembered one. */
    private static void maximize(Stage stage) {
        double width = stage.getWidth();
        double height = stage.getHeight();
        stage.setMaximized(true);
        onNextChange(stage.maximizedProperty(), () -> {
            stage.setWidth(width);
            stage.setHeight(height);
        });
    }

    private static void onNextChange(ObservableValue<Boolean> value, Runnable action) {
        value.addListener(new ChangeListener<>() {
            @Override
            public void changed(ObservableValue<? extends Boolean> changed, Boolean before, Boolean now) {
                changed.removeListener(this);
                Platform.runLater(action);
            }
        });
    }

    BooleanProperty dark() {
        return dark;
    }

    /**
     * A split pane moves its divider whenever it is resized, so only what the mouse did is remembered.
     *
     * @return puts the divider back
     */
    Runnable divide(SplitPane pane, double usual) {
        String key = "divider." + pane.getId();
        Runnable restore = () -> pane.setDividerPositions(remembered.number(key, 0.05, usual, 0.95));
        restore.run();
        pane.layoutBoundsProperty().addListener((observable, before, now) -> Platform.runLater(restore));
        pane.addEventFilter(MouseEvent.MOUSE_DRAGGED, event -> {
            if (event.getTarget() instanceof Node dragged && pane.equals(dragged.getParent())) {
                Platform.runLater(() -> remembered.put(key, pane.getDividerPositions()[0]));
            }
        });
        return restore;
    }
}
