package dev.tidemark.desktop.bulk;

import static dev.tidemark.desktop.text.Texts.text;

import com.google.common.base.Strings;
import dev.tidemark.api.Warning;
import dev.tidemark.desktop.runs.Outcome;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.operations.Deployments;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/** Writes the files that keep some exports running on another machine, and says what to do with them. */
final class DeployController {
    private final Stage dialog;
    private final List<Path> files;
    private final Deployments deployments;
    private final Loader<Outcome> written;
    private final Dialogs dialogs;

    @FXML
    private Label deployTitle;

    @FXML
    private ComboBox<Deployments.Target> deployTarget;

    @FXML
    private TextField deployName;

    @FXML
    private TextField deployFolder;

    @FXML
    private Node cloud;

    @FXML
    private TextField deployProject;

    @FXML
    private TextField deployRegion;

    @FXML
    private TextField deployNetwork;

    @FXML
    private TextField deploySubnet;

    @FXML
    private TextField deployConnector;

    @FXML
    private Banner deployOutcome;

    @FXML
    private Button writeDeployment;

    DeployController(Stage dialog, List<Path> files, Deployments deployments, Background background, Dialogs dialogs) {
        this.dialog = dialog;
        this.files = files;
        this.deployments = deployments;
        this.dialogs = dialogs;
        written = new Loader<>(background);
    }

    @FXML
    private void initialize() {
        deployTitle.setText(dialog.getTitle());
        deployTarget.getItems().setAll(Deployments.Target.values());
        deployTarget.setConverter(Views.named(target -> Texts.of("deploy", target)));
        deployTarget.getSelectionModel().selectFirst();
        deployName.setText(files.size() == 1 ? Exports.nameOf(files.get(0)) : Deployments.HOME);
        deployFolder.setText(Path.of(System.getProperty("user.home"), "tidemark-" + deployName.getText())
                .toString());
        Views.showWhen(deployTarget.valueProperty().isNotEqualTo(Deployments.Target.COMPOSE), cloud);
        Views.follow(written.problem(), deployOutcome::show);
        Views.offer(
                writeDeployment,
                written.busy().not().and(deployFolder.textProperty().isNotEmpty()),
                this::write);
    }

    @FXML
    private void chooseFolder() {
        dialogs.chooseFolder(text("deploy.folder")).ifPresent(folder -> deployFolder.setText(folder.toString()));
    }

    @FXML
    private void close() {
        dialog.close();
    }

    private void write() {
        Deployments.Target target = deployTarget.getValue();
        String name = deployName.getText().strip();
        String folder = deployFolder.getText().strip();
        Deployments.Cloud where = cloud.isVisible()
                ? new Deployments.Cloud(
                        typed(deployProject),
                        typed(deployRegion),
                        typed(deployNetwork),
                        typed(deploySubnet),
                        typed(deployConnector))
                : Deployments.Cloud.DEFAULT;
        deployOutcome.setVisible(false);
        written.load(
                () -> describe(
                        target,
                        deployments.write(
                                files,
                                new Deployments.Request(
                                        target, name, Exports.path(folder), where, Deployments.program()))),
                outcome -> outcome.showIn(deployOutcome));
    }

    private static @Nullable String typed(TextField field) {
        return Strings.emptyToNull(field.getText().strip());
    }

    private static Outcome describe(Deployments.Target target, Deployments.Written result) {
        List<String> steps = new ArrayList<>();
        steps.add(target == Deployments.Target.COMPOSE ? text("deploy.next.compose") : text("deploy.next.cloud"));
        if (result.job() != null) {
            steps.add(
                    target == Deployments.Target.AIRFLOW
                            ? text(
                                    "deploy.next.airflow",
                                    result.files().get(result.files().size() - 1))
                            : text("deploy.next.trigger"));
        }
        if (!result.secrets().isEmpty()) {
            steps.add(text("deploy.secrets", String.join(", ", result.secrets())));
        }
        steps.addAll(Warning.messages(result.warnings()));
        return new Outcome(
                result.warnings().isEmpty() ? Tone.GOOD : Tone.WARNING,
                text("deploy.written", result.folder()),
                String.join(" ", steps));
    }
}
