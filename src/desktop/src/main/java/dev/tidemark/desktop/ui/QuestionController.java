package dev.tidemark.desktop.ui;

import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/** A question with two answers, or a message with one. */
final class QuestionController {
    private final Stage dialog;
    private final Dialogs.Question question;
    private final @Nullable Runnable yes;

    @FXML
    private Label title;

    @FXML
    private Label detail;

    @FXML
    private Button cancel;

    @FXML
    private Button confirm;

    QuestionController(Stage dialog, Dialogs.Question question, @Nullable Runnable yes) {
        this.dialog = dialog;
        this.question = question;
        this.yes = yes;
    }

    @FXML
    private void initialize() {
        title.setText(question.title());
        detail.setText(question.detail());
        confirm.setText(question.confirm());
        confirm.setDefaultButton(!question.risky());
        if (question.risky()) {
            confirm.getStyleClass().add("danger");
        }
        // Enter presses the button that has the focus, and the default one only otherwise.
        dialog.setOnShown(event -> (question.risky() ? cancel : confirm).requestFocus());
        cancel.setVisible(yes != null);
        cancel.setOnAction(event -> dialog.close());
        confirm.setOnAction(event -> {
            dialog.close();
            if (yes != null) {
                yes.run();
            }
        });
    }
}
