package dev.tidemark.desktop.runs;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.model.Remedies;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.text.Figures;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeTableColumn;
import javafx.scene.control.TreeTableView;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.javafx.FontIcon;

/** The table of runs. */
public final class RunsController {
    private static final double LEAST_HEIGHT = 150;

    private final RunsViewModel model;
    private final Drawer drawer;
    private final Dialogs dialogs;
    private final Remedies remedies;
    private final Consumer<TrackedRun> showResult;

    @FXML
    private TreeTableView<RunRow> runs;

    @FXML
    private TreeTableColumn<RunRow, RunLine> name;

    @FXML
    private TreeTableColumn<RunRow, RunLine> stage;

    @FXML
    private TreeTableColumn<RunRow, RunLine> progress;

    @FXML
    private TreeTableColumn<RunRow, RunLine> rows;

    @FXML
    private TreeTableColumn<RunRow, RunLine> size;

    @FXML
    private TreeTableColumn<RunRow, RunLine> rate;

    @FXML
    private TreeTableColumn<RunRow, RunLine> left;

    @FXML
    private TreeTableColumn<RunRow, RunLine> detail;

    @FXML
    private Banner runOutcome;

    @FXML
    private Button showRunResult;

    @FXML
    private Button stopRun;

    @FXML
    private Button resumeRun;

    @FXML
    private Button restartRun;

    @FXML
    private Button clearRuns;

    @FXML
    private Region drawerPane;

    @FXML
    private Button toggleRuns;

    @FXML
    private FontIcon chevron;

    @FXML
    private Label status;

    @FXML
    private Node outcomeArea;

    public RunsController(
            RunsViewModel model, Drawer drawer, Dialogs dialogs, Consumer<TrackedRun> showResult, Remedies remedies) {
        this.remedies = remedies;
        this.model = model;
        this.drawer = drawer;
        this.dialogs = dialogs;
        this.showResult = showResult;
    }

    @FXML
    private void initialize() {
        runs.setRoot(model.root());
        runs.setColumnResizePolicy(TreeTableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        Map.<TreeTableColumn<RunRow, RunLine>, Function<RunLine, String>>of(
                        name,
                        RunLine::name,
                        rows,
                        RunLine::rows,
                        size,
                        RunLine::size,
                        rate,
                        RunLine::rate,
                        left,
                        RunLine::left)
                .forEach((column, words) ->
                        TableCells.painted(column, RunRow::line, cell -> line -> cell.setText(words.apply(line))));
        TableCells.painted(stage, RunRow::line, RunsController::stageCell);
        TableCells.painted(progress, RunRow::line, RunsController::progressCell);
        TableCells.painted(detail, RunRow::line, this::detailCell);
        runs.getSelectionModel().selectedItemProperty().addListener((observable, before, row) -> {
            if (row != null && row.getValue() != null) {
                model.chosen().set(row.getValue().run());
            }
        });
        Views.follow(model.chosen(), this::reveal);
        runOutcome.applyRemediesWith(remedy -> {
            TrackedRun run = model.chosen().get();
            remedies.applyAfter(run.ref(), run.kind(), run.options(), remedy);
        });
        runOutcome.openLinksWith(dialogs::browse);
        Views.follow(model.outcome().orElse(Outcome.NONE), outcome -> outcome.showIn(runOutcome));
        status.textProperty().bind(model.summary());
        toggleRuns.setOnAction(event -> drawer.toggle());
        Views.showWhen(drawer.open(), runs, outcomeArea, stopRun, resumeRun, restartRun, clearRuns);
        Views.follow(drawer.open(), open -> {
            chevron.setIconLiteral(open ? "fth-chevron-down" : "fth-chevron-up");
            drawerPane.setMinHeight(open ? LEAST_HEIGHT : Region.USE_PREF_SIZE);
            drawerPane.setMaxHeight(open ? Double.MAX_VALUE : Region.USE_PREF_SIZE);
        });
        Views.offer(stopRun, model.canStop(), model::stop);
        Views.offer(resumeRun, model.canResume(), model::resume);
        Views.offer(restartRun, model.canRestart(), this::restart);
        Views.offer(clearRuns, model.canClear(), model::clear);
        Views.showWhen(model.hasResult().and(drawer.open()), showRunResult);
        showRunResult.setOnAction(event -> showResult.accept(model.chosen().get()));
    }

    private void restart() {
        TrackedRun run = model.chosen().get();
        dialogs.confirm(Dialogs.Question.risky("restart", run.export()), () -> model.restart(run));
    }

    private void reveal(@Nullable TrackedRun run) {
        TreeItem<RunRow> selected = runs.getSelectionModel().getSelectedItem();
        if (run == null) {
            runs.getSelectionModel().clearSelection();
        } else if (selected == null
                || selected.getValue() == null
                || !selected.getValue().run().equals(run)) {
            model.root().getChildren().stream()
                    .filter(item -> item.getValue().run().equals(run))
                    .findFirst()
                    .ifPresent(item -> {
                        runs.getSelectionModel().select(item);
                        runs.scrollTo(runs.getRow(item));
                    });
        }
    }

    private static Consumer<RunLine> stageCell(Labeled cell) {
        FontIcon icon = Tone.NEUTRAL.newIcon();
        return line -> {
            line.tone().show(icon);
            cell.setGraphic(icon);
            cell.setText(line.stage());
        };
    }

    private static Consumer<RunLine> progressCell(Labeled cell) {
        ProgressBar bar = new ProgressBar(0);
        bar.getStyleClass().add("meter");
        bar.setMaxWidth(Double.MAX_VALUE);
        return line -> {
            line.tone().mark(bar);
            bar.setProgress(line.progress());
            cell.setGraphic(bar);
            cell.setAccessibleText(Figures.percent(line.progress()));
        };
    }

    private Consumer<RunLine> detailCell(Labeled cell) {
        Hyperlink link = new Hyperlink();
        link.setMnemonicParsing(false);
        link.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        link.setAccessibleHelp(text("runs.console"));
        return line -> {
            boolean linked = !line.link().isEmpty();
            TableCells.setLongText(cell, line.detail());
            cell.setContentDisplay(linked ? ContentDisplay.GRAPHIC_ONLY : ContentDisplay.TEXT_ONLY);
            cell.setGraphic(linked ? link : null);
            link.setText(line.detail());
            link.setOnAction(event -> dialogs.browse(line.link()));
        };
    }
}
