package dev.tidemark.desktop.ui;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.task.Problem;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.geometry.Pos;
import javafx.geometry.Rectangle2D;
import javafx.scene.Parent;
import javafx.scene.Scene;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.stage.DirectoryChooser;
import javafx.stage.FileChooser;
import javafx.stage.Screen;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;
import org.controlsfx.control.Notifications;

/** All that the window opens besides itself. No dialog blocks its caller. */
public final class Dialogs {
    private static final javafx.util.Duration NOTIFICATION_TIME = javafx.util.Duration.seconds(8);

    private final Stage main;
    private final Consumer<String> browser;
    private final Deque<Stage> open = new ArrayDeque<>();

    /**
     * @param confirm the words on the button that goes ahead
     * @param risky whether going ahead throws something away, so that Enter must not
     */
    public record Question(String title, String detail, String confirm, boolean risky) {
        /** From the texts {@code key.title}, {@code key.detail} and {@code key.confirm}. */
        public static Question risky(String key, Object... arguments) {
            return new Question(
                    text(key + ".title", arguments), text(key + ".detail", arguments), text(key + ".confirm"), true);
        }
    }

    public Dialogs(Stage main, Consumer<String> browser) {
        this.main = main;
        this.browser = browser;
    }

    /** @param controller is given the dialog's window, to close it or to hear that it was */
    public Stage open(String title, String view, Function<Stage, Object> controller) {
        Stage dialog = new Stage();
        Stage owner = top();
        Modal.block(owner, dialog);
        dialog.setTitle(title);
        dialog.getIcons().setAll(main.getIcons());
        Parent root = Views.load(view, controller.apply(dialog));
        dialog.setScene(Theme.scene(root));
        root.addEventHandler(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ESCAPE) {
                dialog.close();
            }
        });
        dialog.addEventHandler(WindowEvent.WINDOW_HIDDEN, event -> open.remove(dialog));
        open.push(dialog);
        place(dialog, root, owner);
        dialog.show();
        return dialog;
    }

    public void confirm(Question question, Runnable yes) {
        open(question.title(), "question", dialog -> new QuestionController(dialog, question, yes));
    }

    public void tell(String title, String detail) {
        open(
                title,
                "question",
                dialog ->
                        new QuestionController(dialog, new Question(title, detail, text("action.close"), false), null));
    }

    public void fail(Problem problem) {
        tell(text("problem.title"), problem.cause() + "\n\n" + problem.remedy());
    }

    public void announce(Tone tone, String title, String detail) {
        Notifications.create()
                .owner(main)
                .title(title)
                .text(detail)
                .graphic(tone.newIcon())
                .position(Pos.BOTTOM_RIGHT)
                .hideAfter(NOTIFICATION_TIME)
                .show();
    }

    public void browse(String address) {
        browser.accept(address);
    }

    public Optional<Path> chooseFile(String title) {
        return Optional.ofNullable(chooser(title).showOpenDialog(top())).map(File::toPath);
    }

    /** The file need not exist. */
    public Optional<Path> chooseNewFile(String title) {
        return Optional.ofNullable(chooser(title).showSaveDialog(top())).map(File::toPath);
    }

    public Optional<Path> chooseFolder(String title) {
        DirectoryChooser chooser = new DirectoryChooser();
        chooser.setTitle(title);
        return Optional.ofNullable(chooser.showDialog(top())).map(File::toPath);
    }

    /** Without a least size, a dialog can end at the 200 by 200 pixels that GTK first gives a window. */
    private static void place(Stage dialog, Parent root, Stage owner) {
        root.applyCss();
        Rectangle2D screen = Screen.getPrimary().getVisualBounds();
        Scene behind = owner.getScene();
        double width = Math.min(root.prefWidth(-1), screen.getWidth());
        double height = Math.min(root.prefHeight(width), screen.getHeight() - behind.getY());
        // A stage's size includes its frame, which is the same as its owner's.
        dialog.setWidth(Math.ceil(width + owner.getWidth() - behind.getWidth()));
        dialog.setHeight(Math.ceil(height + owner.getHeight() - behind.getHeight()));
        dialog.setMinWidth(dialog.getWidth());
        dialog.setMinHeight(dialog.getHeight());
        dialog.setX(owner.getX() + Math.max(0, (owner.getWidth() - dialog.getWidth()) / 2));
        dialog.setY(owner.getY() + Math.max(0, (owner.getHeight() - dialog.getHeight()) / 3));
    }

    private static FileChooser chooser(String title) {
        FileChooser chooser = new FileChooser();
        chooser.setTitle(title);
        return chooser;
    }

    private Stage top() {
        return open.isEmpty() ? main : open.getFirst();
    }
}
