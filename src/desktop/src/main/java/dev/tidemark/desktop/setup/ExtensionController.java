package dev.tidemark.desktop.setup;

import static dev.tidemark.desktop.text.Texts.text;

import com.google.common.base.Strings;
import dev.tidemark.api.CommonCode;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.editing.ExtensionParameters;
import dev.tidemark.workbench.editing.NewExports;
import java.util.List;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TextField;
import javafx.stage.Stage;

/** Makes the export that goes on where an instance of the Firebase extension leaves off. */
public final class ExtensionController {
    private record Made(NewExports.Created export, List<String> warnings) {}

    private final Stage dialog;
    private final Workspace workspace;
    private final Dialogs dialogs;
    private final Loader<Made> made;

    @FXML
    private TextField parameters;

    @FXML
    private ComboBox<Connection> extensionSource;

    @FXML
    private ComboBox<Connection> extensionDestination;

    @FXML
    private TextField extensionProject;

    @FXML
    private TextField extensionCursor;

    @FXML
    private Banner extensionProblem;

    @FXML
    private Button replaceExtension;

    private ExtensionController(Stage dialog, Workspace workspace, Dialogs dialogs) {
        this.dialog = dialog;
        this.workspace = workspace;
        this.dialogs = dialogs;
        made = new Loader<>(workspace.background());
    }

    public static void open(Workspace workspace, Dialogs dialogs) {
        dialogs.open(
                text("extension.title"), "extension", dialog -> new ExtensionController(dialog, workspace, dialogs));
    }

    @FXML
    private void initialize() {
        offer(extensionSource, ExtensionParameters.SOURCE);
        offer(extensionDestination, ExtensionParameters.DESTINATION);
        Views.follow(made.problem(), extensionProblem::show);
        Views.offer(
                replaceExtension,
                parameters.textProperty().isNotEmpty().and(made.busy().not()),
                this::create);
    }

    @FXML
    private void chooseFile() {
        dialogs.chooseFile(text("extension.file")).ifPresent(file -> parameters.setText(file.toString()));
    }

    @FXML
    private void cancel() {
        dialog.close();
    }

    private void offer(ComboBox<Connection> box, Connection.Type type) {
        box.getItems()
                .setAll(workspace.connections().all().get().stream()
                        .filter(connection -> connection.type().equals(type))
                        .toList());
        box.setConverter(Views.named(Connection::name));
        if (box.getItems().size() == 1) {
            box.getSelectionModel().selectFirst();
        }
    }

    private void create() {
        String file = parameters.getText();
        ExtensionParameters.Additions additions = new ExtensionParameters.Additions(
                Strings.emptyToNull(extensionProject.getText().strip()),
                extensionSource.getValue(),
                extensionDestination.getValue(),
                Strings.emptyToNull(extensionCursor.getText().strip()),
                null);
        made.load(() -> write(file, additions), found -> {
            dialog.close();
            workspace.exports().select(found.export().ref());
            if (!found.export().isNew()) {
                dialogs.tell(
                        text("create.existing.title", 1),
                        text("extension.existing", found.export().ref().name()));
            } else if (!found.warnings().isEmpty()) {
                dialogs.tell(text("extension.warnings"), String.join("\n\n", found.warnings()));
            }
        });
    }

    private Made write(String file, ExtensionParameters.Additions additions) {
        Workbench workbench = workspace.workbench();
        ExtensionParameters extension = ExtensionParameters.read(Exports.path(file));
        if (extension.project(additions).isEmpty()) {
            throw CommonCode.INVALID_OPTION.needsFix(text("extension.noProject"), text("extension.noProject.remedy"));
        }
        return new Made(
                workbench
                        .newExports()
                        .replace(extension, additions, workbench.exports().folder()),
                extension.warnings());
    }
}
