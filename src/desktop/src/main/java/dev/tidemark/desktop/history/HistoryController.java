package dev.tidemark.desktop.history;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Watermark;
import dev.tidemark.desktop.model.Remedies;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.runs.Outcome;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.LoadingPane;
import dev.tidemark.desktop.ui.TableCells;
import dev.tidemark.desktop.ui.TimeLabel;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.text.Figures;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;

/** The History tab. */
public final class HistoryController {
    private static final double BAR_HEIGHT = 44;

    private final HistoryViewModel model;
    private final Remedies remedies;
    private final ObservableValue<Instant> now;
    private final ObservableValue<Outcome> lastElsewhere;

    @FXML
    private LoadingPane historyLoading;

    @FXML
    private Node history;

    @FXML
    private Banner elsewhere;

    @FXML
    private Label chartTitle;

    @FXML
    private Node historyChart;

    @FXML
    private HBox bars;

    @FXML
    private TableView<RunRecord> pastRuns;

    @FXML
    private TableColumn<RunRecord, RunRecord> started;

    @FXML
    private TableColumn<RunRecord, String> kind;

    @FXML
    private TableColumn<RunRecord, RunRecord> result;

    @FXML
    private TableColumn<RunRecord, String> read;

    @FXML
    private TableColumn<RunRecord, String> published;

    @FXML
    private TableColumn<RunRecord, String> took;

    @FXML
    private TableColumn<RunRecord, String> watermark;

    @FXML
    private Banner pastOutcome;

    public HistoryController(HistoryViewModel model, ObservableValue<Instant> now, Remedies remedies) {
        this.remedies = remedies;
        this.model = model;
        this.now = now;
        lastElsewhere = model.elsewhere();
    }

    @FXML
    private void initialize() {
        historyLoading.standIn(history, model.runs(), model::load);
        pastRuns.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        pastOutcome.applyRemediesWith(remedy -> {
            RunRecord run = pastRuns.getSelectionModel().getSelectedItem();
            remedies.applyAfter(run.ref(), run.kind(), run.options().toRunOptions(), remedy);
        });
        Views.follow(lastElsewhere, last -> last.showIn(elsewhere));
        Views.follow(model.isUnload(), unload -> {
            watermark.setVisible(!unload);
            published.setText(unload ? text("stream.written") : text("history.published"));
            chartTitle.setText(unload ? text("history.chart.unload") : text("history.chart"));
        });
        TableCells.painted(started, this::startCell);
        TableCells.painted(result, cell -> run -> {
            cell.setGraphic(Outcome.tone(RunStatus.of(run)).newIcon());
            cell.setText(Texts.of("state", RunState.of(run)));
        });
        TableCells.words(
                kind, run -> TrackedRun.kindName(run.kind(), run.options().toRunOptions()));
        TableCells.words(
                read,
                run -> Figures.number(
                        run.verification() != null
                                ? run.verification().documents()
                                : run.summary() == null
                                        ? run.rows()
                                        : run.summary().read()));
        TableCells.words(
                published,
                run -> run.kind() == RunRecord.Kind.VERIFY || run.state() == RunRecord.State.RUNNING
                        ? ""
                        : Figures.number(HistoryViewModel.published(run)));
        TableCells.words(took, run -> Figures.duration(Duration.between(run.started(), run.updated())));
        TableCells.words(
                watermark,
                run -> summary(run)
                        .map(RunSummary::watermark)
                        .map(Watermark::toString)
                        .orElse(""));
        Views.follow(model.runs().value().orElse(List.of()), this::show);
        Views.follow(
                model.bars(),
                all -> bars.getChildren().setAll(all.stream().map(this::bar).toList()));
        Views.showWhen(Bindings.isNotEmpty(bars.getChildren()), historyChart);
        Views.follow(
                pastRuns.getSelectionModel()
                        .selectedItemProperty()
                        .map(model::outcome)
                        .orElse(Outcome.NONE),
                outcome -> outcome.showIn(pastOutcome));
    }

    private void show(List<RunRecord> runs) {
        RunRecord before = pastRuns.getSelectionModel().getSelectedItem();
        boolean newest = pastRuns.getSelectionModel().getSelectedIndex() <= 0;
        pastRuns.getItems().setAll(runs);
        runs.stream()
                .filter(run -> newest || run.id() == before.id())
                .findFirst()
                .ifPresent(pastRuns.getSelectionModel()::select);
    }

    private Consumer<RunRecord> startCell(Labeled cell) {
        TimeLabel label = new TimeLabel(now);
        return run -> {
            label.show(run.started());
            cell.setGraphic(label);
            cell.setAccessibleText(Figures.time(run.started()));
        };
    }

    private Region bar(HistoryViewModel.Bar content) {
        Region bar = new Region();
        bar.getStyleClass().add("history-bar");
        bar.setMaxHeight(Math.max(3, content.height() * BAR_HEIGHT));
        Outcome.tone(RunStatus.of(content.run())).mark(bar);
        Tooltip.install(
                bar, new Tooltip(text("history.bar", Figures.time(content.run().started()), content.published())));
        bar.setOnMouseClicked(event -> pastRuns.getSelectionModel().select(content.run()));
        return bar;
    }

    private static Optional<RunSummary> summary(RunRecord run) {
        return Optional.ofNullable(run.summary());
    }
}
