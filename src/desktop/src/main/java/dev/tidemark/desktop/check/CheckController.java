package dev.tidemark.desktop.check;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.Remedy;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.FindingsList;
import dev.tidemark.desktop.ui.LoadingPane;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javafx.application.Platform;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/** The findings of a check, under a verdict. */
public final class CheckController {
    private final Stage dialog;
    private final Callable<CheckReport> check;
    private final Loader<CheckReport> report;
    private final Dialogs dialogs;
    private final Consumer<Remedy> remedies;

    @FXML
    private Label checkTitle;

    @FXML
    private LoadingPane checkLoading;

    @FXML
    private Node checked;

    @FXML
    private Banner checkVerdict;

    @FXML
    private FindingsList findings;

    @FXML
    private Button checkAgain;

    public CheckController(
            Stage dialog,
            Callable<CheckReport> check,
            Background background,
            Dialogs dialogs,
            Consumer<Remedy> remedies) {
        this.remedies = remedies;
        this.dialog = dialog;
        this.check = check;
        this.dialogs = dialogs;
        report = new Loader<>(background);
    }

    @FXML
    private void initialize() {
        checkTitle.setText(dialog.getTitle());
        checkLoading.standIn(checked, report, this::load);
        findings.applyRemediesWith(remedy -> {
            dialog.close();
            remedies.accept(remedy);
        });
        Views.offer(checkAgain, report.busy().not(), this::load);
        Views.follow(report.value(), this::show);
        Platform.runLater(checkTitle::requestFocus);
        dialog.setOnHidden(event -> report.cancel());
        load();
    }

    @FXML
    private void close() {
        dialog.close();
    }

    private void load() {
        report.show(null);
        report.load(check);
    }

    private void show(@Nullable CheckReport found) {
        findings.show(found, dialogs::browse);
        if (found == null) {
            return;
        }
        long warnings = count(found, CheckReport.Outcome.WARNING);
        if (!found.passed()) {
            checkVerdict.show(Tone.BAD, text("check.failed", count(found, CheckReport.Outcome.FAILED)), "");
        } else if (warnings > 0) {
            checkVerdict.show(Tone.WARNING, text("check.warned", warnings), "");
        } else {
            checkVerdict.show(Tone.GOOD, text("check.passed"), "");
        }
    }

    private static long count(CheckReport found, CheckReport.Outcome outcome) {
        return found.findings().stream()
                .filter(finding -> finding.outcome() == outcome)
                .count();
    }
}
