package dev.tidemark.desktop.setup;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.FormField;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.secrets.Vault;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.PasswordField;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/** Asks for a secret that no keychain holds. The thread that needs it waits, and the window does not. */
public final class SecretPrompt implements Vault.Prompt {
    private final Background background;
    private final Dialogs dialogs;

    public SecretPrompt(Background background, Dialogs dialogs) {
        this.background = background;
        this.dialogs = dialogs;
    }

    @Override
    public Optional<String> ask(String name) {
        BlockingQueue<Optional<String>> answers = new LinkedBlockingQueue<>();
        AtomicReference<@Nullable Stage> shown = new AtomicReference<>();
        background.onWindow(() -> shown.set(
                dialogs.open(text("secret.title"), "secret", dialog -> new Controller(dialog, name, answers::add))));
        try {
            return answers.take();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            background.onWindow(() -> Optional.ofNullable(shown.get()).ifPresent(Stage::close));
            throw TidemarkException.stopped();
        }
    }

    static final class Controller {
        private final Stage dialog;
        private final String name;
        private final Consumer<Optional<String>> answer;

        @FXML
        private Label secretDetail;

        @FXML
        private PasswordField secret;

        @FXML
        private Button useSecret;

        Controller(Stage dialog, String name, Consumer<Optional<String>> answer) {
            this.dialog = dialog;
            this.name = name;
            this.answer = answer;
        }

        @FXML
        private void initialize() {
            String detail = text("secret.detail", Vault.variableFor(name));
            secretDetail.setText(name.equals(Vault.HASH_KEY) ? text("secret.hashKey") + "\n\n" + detail : detail);
            FormField.around(secret).setLabel(name);
            dialog.setOnHidden(event -> answer.accept(Optional.empty()));
            Views.offer(useSecret, secret.textProperty().isNotEmpty(), () -> {
                answer.accept(Optional.of(secret.getText()));
                dialog.close();
            });
        }

        @FXML
        private void cancel() {
            dialog.close();
        }
    }
}
