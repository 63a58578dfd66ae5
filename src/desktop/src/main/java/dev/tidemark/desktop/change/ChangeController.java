package dev.tidemark.desktop.change;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Remedy;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.text.Figures;
import java.util.function.Consumer;
import javafx.application.Platform;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.TextArea;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.stage.Stage;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** The steps of a migration or an erasure with their counts, and the button that confirms them. */
public final class ChangeController {
    private final Stage dialog;
    private final ChangeViewModel model;
    private final Kind kind;
    private final Dialogs dialogs;
    private final Consumer<Remedy> remedies;

    @FXML
    private Label changeTitle;

    @FXML
    private Label changeAbout;

    @FXML
    private Node keyInput;

    @FXML
    private TextArea keys;

    @FXML
    private Button look;

    @FXML
    private Banner changeOutcome;

    @FXML
    private ProgressBar changeBusy;

    @FXML
    private VBox steps;

    @FXML
    private Button applyChange;

    public enum Kind {
        MIGRATE,
        ERASE
    }

    public ChangeController(
            Stage dialog, Kind kind, ChangeViewModel model, Dialogs dialogs, Consumer<Remedy> remedies) {
        this.dialog = dialog;
        this.kind = kind;
        this.model = model;
        this.dialogs = dialogs;
        this.remedies = remedy -> {
            dialog.close();
            remedies.accept(remedy);
        };
    }

    @FXML
    private void initialize() {
        boolean erases = kind == Kind.ERASE;
        Loader<Proposal> proposal = model.proposal();
        changeTitle.setText(dialog.getTitle());
        changeAbout.setText(erases ? text("erase.about") : text("migrate.about"));
        applyChange.setText(erases ? text("erase.confirm") : text("migrate.confirm"));
        look.setText(erases ? text("erase.look") : text("migrate.look"));
        Views.showWhen(new ReadOnlyBooleanWrapper(erases), keyInput);
        Views.showWhen(proposal.busy(), changeBusy);
        keys.disableProperty().bind(model.applying());
        model.keys().bind(keys.textProperty());
        Views.offer(
                look,
                erases
                        ? proposal.busy().not().and(model.keys().isNotEmpty())
                        : proposal.busy().not(),
                model::look);
        Views.offer(applyChange, model.canApply(), model::apply);
        changeOutcome.applyRemediesWith(remedies);
        Views.followAll(this::show, proposal.value(), proposal.problem());
        model.applying().addListener((observable, before, applying) -> {
            if (!applying && !dialog.isShowing()) {
                boolean failed = proposal.problem().get() != null;
                dialogs.announce(failed ? Tone.BAD : Tone.GOOD, dialog.getTitle(), changeOutcome.getAccessibleText());
            }
        });
        dialog.setOnHidden(event -> model.close());
        if (!erases) {
            // Enter must neither close the dialog nor confirm what cannot be undone.
            Platform.runLater(changeTitle::requestFocus);
            model.look();
        }
    }

    @FXML
    private void close() {
        dialog.close();
    }

    private void show() {
        Proposal shown = model.proposal().value().get();
        steps.getChildren().clear();
        applyChange.getStyleClass().removeAll("danger", "accent");
        if (shown == null) {
            changeOutcome.show(model.proposal().problem().get());
            return;
        }
        boolean open = shown.apply() != null;
        changeOutcome.show(
                !open ? Tone.GOOD : shown.removes() ? Tone.WARNING : Tone.NEUTRAL,
                shown.headline(),
                open && !shown.steps().isEmpty() ? text("change.cost", Figures.cost(shown.cost())) : "");
        applyChange.getStyleClass().add(shown.removes() ? "danger" : "accent");
        for (String step : shown.steps()) {
            Label label = new Label(step, new FontIcon(open ? Feather.ARROW_RIGHT : Feather.CHECK));
            label.setWrapText(true);
            label.setMinHeight(Region.USE_PREF_SIZE);
            label.setMnemonicParsing(false);
            steps.getChildren().add(label);
        }
        steps.getChildren().addAll(Banner.warnings(shown.warnings(), remedies));
    }
}
