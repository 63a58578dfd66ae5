package dev.tidemark.desktop.check;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Cost;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.runs.Outcome;
import dev.tidemark.desktop.text.Formats;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Tile;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.history.Progress;
import dev.tidemark.workbench.text.Figures;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/** The cost of a verification, its progress, and then what differs. */
public final class VerifyController {
    private final Stage dialog;
    private final VerifyViewModel model;
    private final Dialogs dialogs;
    private final Consumer<Remedy> remedies;

    @FXML
    private Label verifyTitle;

    @FXML
    private Banner verifyCost;

    @FXML
    private Node waiting;

    @FXML
    private Node working;

    @FXML
    private Label verifyStage;

    @FXML
    private ProgressBar verifyProgress;

    @FXML
    private Banner verdict;

    @FXML
    private Node verified;

    @FXML
    private Tile compared;

    @FXML
    private Tile missing;

    @FXML
    private Tile stale;

    @FXML
    private Tile gone;

    @FXML
    private Label differenceNote;

    @FXML
    private TableView<VerifySummary.Difference> differences;

    @FXML
    private TableColumn<VerifySummary.Difference, String> differenceKind;

    @FXML
    private TableColumn<VerifySummary.Difference, String> differenceKey;

    @FXML
    private CheckBox repairDeletes;

    @FXML
    private Node otherRun;

    @FXML
    private Button compare;

    @FXML
    private Button stopVerify;

    @FXML
    private Button verifyAgain;

    @FXML
    private Button repair;

    public VerifyController(Stage dialog, VerifyViewModel model, Dialogs dialogs, Consumer<Remedy> remedies) {
        this.remedies = remedies;
        this.dialog = dialog;
        this.model = model;
        this.dialogs = dialogs;
    }

    @FXML
    private void initialize() {
        verifyTitle.setText(dialog.getTitle());
        dialog.setOnHidden(event -> model.leave());
        verdict.openLinksWith(dialogs::browse);
        verdict.applyRemediesWith(this::apply);
        differences.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        TableCells.words(differenceKind, difference -> Texts.of("difference", difference.kind()));
        TableCells.words(differenceKey, VerifySummary.Difference::key);

        BooleanBinding active = Bindings.createBooleanBinding(
                () -> model.status().getValue().state().isActive(), model.status());
        BooleanBinding asking = model.quote().isNotNull();
        Views.showWhen(asking, compare, waiting);
        Views.showWhen(active.and(asking.not()), working, stopVerify);
        Views.showWhen(active.not(), verifyAgain);
        Views.showWhen(active.not().and(model.result().isNotNull()), verified);
        Views.showWhen(whenEnded(active, result -> !result.consistent()), repair);
        Views.showWhen(
                whenEnded(
                        active,
                        result -> !result.consistent() && result.deleted() > result.documents() - result.missing()),
                repairDeletes);
        // Enter presses the button that has the focus, so that must never be left on Stop or Close by chance.
        Stream.of(compare, repair).forEach(next -> {
            next.defaultButtonProperty().bind(next.visibleProperty());
            Views.follow(
                    next.visibleProperty(),
                    shown -> Platform.runLater(
                            () -> (compare.isVisible() ? compare : repair.isVisible() ? repair : verifyTitle)
                                    .requestFocus()));
        });
        compare.setOnAction(event -> model.accept());
        stopVerify.setOnAction(event -> model.stop());
        Views.showWhen(active.not().and(model.canStart().not()), otherRun);
        Views.offer(verifyAgain, model.canStart(), model::start);
        Views.offer(repair, model.canStart(), () -> model.repair(repairDeletes.isSelected()));

        Views.follow(model.quote(), this::showQuote);
        Views.follow(model.status(), this::showStatus);
        Views.follow(model.result(), this::showResult);
    }

    @FXML
    private void close() {
        dialog.close();
    }

    /** What this dialog can do itself stays in it. */
    private void apply(Remedy remedy) {
        switch (remedy.action()) {
            case REPAIR -> model.repair(repairDeletes.isSelected());
            case ALLOW_DELETES ->
                dialogs.confirm(Dialogs.Question.risky("deletes", model.export()), () -> model.repair(true));
            default -> {
                dialog.close();
                remedies.accept(remedy);
            }
        }
    }

    private BooleanBinding whenEnded(BooleanBinding active, Predicate<VerifySummary> test) {
        return Bindings.createBooleanBinding(
                () -> !active.get()
                        && model.result().get() != null
                        && test.test(model.result().get()),
                active,
                model.result());
    }

    private void showQuote(RunEvent.@Nullable Planned plan) {
        verifyCost.setVisible(false);
        if (plan != null) {
            Cost cost = plan.cost();
            verifyCost.show(
                    Tone.INFO,
                    text("verify.cost", plan.documents(), Formats.dollars(cost.dollars())),
                    text("plan.cost.hint", cost.sourceReads(), Figures.bytes(cost.bytesBilled())));
        }
    }

    private void showStatus(RunStatus status) {
        Progress progress = status.progress();
        boolean running = progress != null && status.state() == RunState.RUNNING;
        verifyStage.setText(
                progress != null && running
                        ? text("verify.progress", Texts.of("stage", progress.stage()), progress.rows())
                        : Texts.of("state", status.state()));
        verifyProgress.setProgress(progress == null ? 0 : progress.fraction());
        stopVerify.setDisable(!model.canStop());
        if (status.state() == RunState.STOPPED) {
            verdict.show(Tone.PAUSED, text("verify.stopped"), "");
        } else {
            Outcome.of(status).showIn(verdict);
        }
    }

    private void showResult(@Nullable VerifySummary result) {
        if (result != null) {
            compared.show(figure(result.documents(), "verify.compared"));
            missing.show(figure(result.missing(), "verify.missing"));
            stale.show(figure(result.stale(), "verify.stale"));
            gone.show(figure(result.deleted(), "verify.deleted"));
            differences.getItems().setAll(result.differences());
            differences.setVisible(!result.differences().isEmpty());
            long all = result.missing() + result.stale() + result.deleted();
            differenceNote.setText(String.join(
                            " ",
                            result.pending() > 0 && !result.consistent()
                                    ? text("verify.pending", result.pending())
                                    : "",
                            all > result.differences().size()
                                    ? text("verify.listed", result.differences().size(), all)
                                    : "")
                    .strip());
        }
    }

    private static Tile.Content figure(long count, String key) {
        return new Tile.Content(Figures.number(count), text(key + ".remark"), text(key + ".hint"));
    }
}
