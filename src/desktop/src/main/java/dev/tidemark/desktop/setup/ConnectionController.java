package dev.tidemark.desktop.setup;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.FindingsList;
import dev.tidemark.desktop.ui.FormField;
import dev.tidemark.desktop.ui.FormFields;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.form.FormItem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.event.ActionEvent;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.Pane;
import javafx.stage.Stage;
import org.controlsfx.control.SegmentedButton;

/** The form for a connection. Its view has the name and the ways of logging in, and its type gives the other fields. */
final class ConnectionController {
    private static final double RESULTS_HEIGHT = 130;

    private final Stage dialog;
    private final ConnectionViewModel model;
    private final ConnectionForm form;
    private final Dialogs dialogs;
    private final Map<FormItem, FormField> declared = new HashMap<>();

    @FXML
    private Label connectionTitle;

    @FXML
    private SegmentedButton kinds;

    @FXML
    private ScrollPane scroll;

    @FXML
    private Pane inputs;

    @FXML
    private TextField name;

    @FXML
    private TextField clientFile;

    @FXML
    private TextField keyFile;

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
        dialog.setOnShown(event -> name.requestFocus());
        dialog.setOnHidden(event -> model.leave());
        List<Connection.Type> types = Connection.Type.all();
        types.forEach(type -> kinds.getButtons().add(new ToggleButton(type.label())));
        Views.choose(form.type(), types, kinds);
        kinds.setDisable(!model.isNew());
        Stream.of(name, clientFile, keyFile)
                .forEach(input -> input.textProperty().bindBidirectional(form.field(input.getId())));
        login.setConverter(Views.named(Login::label));
        login.setOnAction(event -> Optional.ofNullable(login.getValue()).ifPresent(form.login()::set));
        Views.follow(form.type(), this::showType);
        Views.followAll(this::showLogin, form.type(), form.login());
        Views.followAll(this::showErrors, form.errors());

        secretNote
                .textProperty()
                .bind(model.hasKeychain().map(has -> text(has ? "connection.keychain" : "connection.noKeychain")));
        Views.showWhen(Bindings.createBooleanBinding(form::takesSecret, form.type(), form.login()), secretNote);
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
        TextField input = (TextField) ((Node) event.getSource()).getUserData();
        dialogs.chooseFile(FormField.around(input).getLabel()).ifPresent(file -> input.setText(file.toString()));
    }

    @FXML
    private void cancel() {
        dialog.close();
    }

    /** The fields for logging in stand together, below the choice among them. */
    private void showType(Connection.Type type) {
        List<Node> nodes = new ArrayList<>(List.of(FormField.around(name)));
        List<Node> ofLogin = new ArrayList<>(
                List.of(FormField.around(login), FormField.around(clientFile), signInState, FormField.around(keyFile)));
        List<Node> after = new ArrayList<>(List.of(secretNote));
        List<Node> group = nodes;
        for (FormItem item : type.form()) {
            if (item.control() != FormItem.Control.GOOGLE_LOGIN) {
                (item.isOfLogin() ? ofLogin : group).add(declared.computeIfAbsent(item, this::field));
            }
            group = item.isOfLogin() ? after : group;
        }
        inputs.getChildren()
                .setAll(Stream.of(nodes, ofLogin, after).flatMap(List::stream).toList());
    }

    private FormField field(FormItem item) {
        FormField field = FormFields.of(item, form.field(item.key()), dialogs);
        if (form.keepsSecret(item) && field.getControl() instanceof TextField secret) {
            secret.setPromptText(text("connection.secretKept"));
        }
        return field;
    }

    private void showErrors() {
        Map<String, String> errors = form.errors().get();
        Stream.of(name, clientFile, keyFile)
                .forEach(input -> FormField.around(input).showError(errors.getOrDefault(input.getId(), "")));
        declared.forEach((item, field) -> field.showError(errors.getOrDefault(item.key(), "")));
    }

    private void showLogin() {
        List<Login> ways = Login.offeredFor(form.type().get());
        Login chosen = form.login().get();
        if (!login.getItems().equals(ways)) {
            login.getItems().setAll(ways);
        }
        login.setValue(chosen);
        FormField.around(login).offer(ways.size() > 1);
        FormField.around(clientFile).offer(chosen.equals(Login.BROWSER));
        FormField.around(keyFile).offer(chosen.equals(Login.KEY_FILE));
        declared.forEach((item, field) -> field.offer(form.offers(item)));
        scroll.setVvalue(0);
    }

    private void showSignIn() {
        if (!form.login().get().equals(Login.BROWSER)) {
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
}
