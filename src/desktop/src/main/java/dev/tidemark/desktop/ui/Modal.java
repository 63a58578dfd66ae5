package dev.tidemark.desktop.ui;

import java.util.List;
import javafx.event.Event;
import javafx.event.EventHandler;
import javafx.event.EventType;
import javafx.scene.input.ContextMenuEvent;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.input.ScrollEvent;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;

/**
 * Keeps a dialog's owner from input until the dialog closes. JavaFX's own modality does that on Linux by fixing the
 * owner's size, to which window managers answer by un-maximising it.
 */
final class Modal {
    private Modal() {}

    static void block(Stage owner, Stage dialog) {
        EventHandler<Event> guard = event -> {
            event.consume();
            if (event.getEventType().equals(MouseEvent.MOUSE_PRESSED)
                    || event.getEventType().equals(KeyEvent.KEY_PRESSED)
                    || event instanceof WindowEvent) {
                dialog.requestFocus();
            }
        };
        // The release of what opened the dialog must still arrive, or its button would stay pressed.
        List<EventType<? extends Event>> blocked = List.of(
                MouseEvent.MOUSE_PRESSED,
                MouseEvent.MOUSE_CLICKED,
                MouseEvent.MOUSE_DRAGGED,
                KeyEvent.KEY_PRESSED,
                KeyEvent.KEY_TYPED,
                ScrollEvent.SCROLL,
                ContextMenuEvent.CONTEXT_MENU_REQUESTED,
                WindowEvent.WINDOW_CLOSE_REQUEST);
        dialog.initOwner(owner);
        blocked.forEach(type -> owner.addEventFilter(type, guard));
        dialog.addEventHandler(
                WindowEvent.WINDOW_HIDDEN, event -> blocked.forEach(type -> owner.removeEventFilter(type, guard)));
    }
}
