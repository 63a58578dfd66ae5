package dev.tidemark.desktop.setup;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.FindingsList;
import dev.tidemark.desktop.ui.FormField;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.connections.Connection;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.event.ActionEvent;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.stage.Stage;
import org.controlsfx.control.SegmentedButton;

/** The form for a connection. Each input's id is the key of its setting. */
final class ConnectionController {
    private static final double RESULTS_HEIGHT = 130;

    private final Stage dialog;
    private final ConnectionViewModel model;
    private final ConnectionForm form;
    private final Dialogs dialogs;

    @FXML
    private Label connectionTitle;

    @FXML
    private SegmentedButton kinds;

    @FXML
    private ScrollPane scroll;

    @FXML
    private Parent inputs;

    @FXML
    private ComboBox<Login> login;

    @FXML
    private Button signIn;

    @FXML
    private Banner signInState;

    @FXML
    private Label secretNote;

    @FXML
    private Node testing;

    @FXML
    private FindingsList testResult;

    @FXML
    private ScrollPane results;

    @FXML
    private Banner connectionProblem;

    @FXML
    private Button testConnection;

    @FXML
    private Button saveConnection;

    ConnectionController(Stage dialog, ConnectionViewModel model, Dialogs dialogs) {
        this.dialog = dialog;
        this.model = model;
        this.dialogs = dialogs;
        form = model.form();
    }

    @FXML
    private void initialize() {
        connectionTitle.setText(dialog.getTitle());
        dialog.setOnShown(event -> input(ConnectionForm.NAME).requestFocus());
        dialog.setOnHidden(event -> model.leave());
        Views.choose(form.type(), List.of(Connection.Type.values()), kinds);
        kinds.setDisable(!model.isNew());
        for (String key : form.keys()) {
            input(key).textProperty().bindBidirectional(form.field(key));
            if (form.keepsSecret(key)) {
                input(key).setPromptText(text("connection.secretKept"));
            }
        }
        login.setConverter(Views.named(way -> Texts.of("login", way)));
        login.setOnAction(event -> Optional.ofNullable(login.getValue()).ifPresent(form.login()::set));
        Views.followAll(this::showFields, form.type(), form.login());
        Views.follow(
                form.errors(),
                errors -> form.keys()
                        .forEach(key -> FormField.around(input(key)).showError(errors.getOrDefault(key, ""))));

        secretNote
                .textProperty()
                .bind(model.hasKeychain().map(has -> text(has ? "connection.keychain" : "connection.noKeychain")));
        Views.showWhen(
                form.login().map(EnumSet.of(Login.BROWSER, Login.PASSWORD, Login.API_KEY)::contains), secretNote);
        Views.offer(signIn, model.signIn().busy().not(), () -> model.startSignIn(dialogs::browse));
        Views.followAll(
                this::showSignIn,
                form.login(),
                form.signIn(),
                model.signIn().busy(),
                model.signIn().problem());

        Views.showWhen(model.test().busy(), testing);
        Views.showWhen(testResult.visibleProperty(), results);
        results.prefViewportHeightProperty().bind(Bindings.min(RESULTS_HEIGHT, testResult.heightProperty()));
        Views.follow(model.test().value(), report -> testResult.show(report, dialogs::browse));
        Views.follow(model.test().problem(), connectionProblem::show);
        Views.offer(testConnection, model.busy().not(), model::startTest);
        Views.offer(saveConnection, model.busy().not(), () -> model.save(dialog::close));
        saveConnection
                .textProperty()
                .bind(model.test()
                        .value()
                        .map(report -> report.passed() ? null : text("connection.saveAnyway"))
                        .orElse(text("action.save")));
    }

    @FXML
    private void chooseFile(ActionEvent event) {
        String key = String.valueOf(((Node) event.getSource()).getUserData());
        String title = FormField.around(input(key)).getLabel();
        (key.equals("path") ? dialogs.chooseNewFile(title) : dialogs.chooseFile(title))
                .ifPresent(file -> form.field(key).set(file.toString()));
    }

    @FXML
    private void cancel() {
        dialog.close();
    }

    private void showFields() {
        List<Login> ways = Login.offeredFor(form.type().get());
        Login chosen = form.login().get();
        if (!login.getItems().equals(ways)) {
            login.getItems().setAll(ways);
        }
        login.setValue(chosen);
        FormField.around(login).offer(ways.size() > 1);
        form.keys().forEach(key -> FormField.around(input(key)).offer(form.offers(key)));
        scroll.setVvalue(0);
    }

    private void showSignIn() {
        if (form.login().get() != Login.BROWSER) {
            signInState.setVisible(false);
        } else if (model.signIn().busy().get()) {
            signInState.show(Tone.ACTIVE, text("connection.signingIn"), "");
        } else if (model.signIn().problem().get() == null
                && !form.signIn().get().isEmpty()) {
            signInState.show(Tone.GOOD, text("connection.signedIn"), "");
        } else {
            signInState.show(model.signIn().problem().get());
        }
    }

    private TextField input(String key) {
        return (TextField) inputs.lookup("#" + key);
    }
}
