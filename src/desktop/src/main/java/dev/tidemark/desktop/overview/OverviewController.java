package dev.tidemark.desktop.overview;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;

import dev.tidemark.desktop.bulk.BulkActions;
import dev.tidemark.desktop.bulk.BulkMenu;
import dev.tidemark.desktop.model.Condition;
import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.schedule.SchedulerViewModel;
import dev.tidemark.desktop.ui.ActionBanner;
import dev.tidemark.desktop.ui.ConditionLook;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.desktop.ui.SearchField;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import javafx.application.Platform;
import javafx.fxml.FXML;
import javafx.scene.control.Button;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Label;
import javafx.scene.control.MenuItem;
import javafx.scene.layout.HBox;

/** The first page. */
public final class OverviewController {
    private final Workspace workspace;
    private final OverviewViewModel model;
    private final BulkActions actions;
    private final SchedulerViewModel scheduler;
    private final DemoGuide demo;
    private final Dialogs dialogs;
    private final Runnable keep;

    @FXML
    private Button askDestinations;

    @FXML
    private Button runEverything;

    @FXML
    private Button keepDatabase;

    @FXML
    private HBox tiles;

    @FXML
    private Label monthlyCost;

    @FXML
    private ActionBanner demoStep;

    @FXML
    private ActionBanner noScheduler;

    @FXML
    private SearchField tableSearch;

    @FXML
    private Label selectedCount;

    @FXML
    private HBox bulkBar;

    @FXML
    private OverviewTable summaries;

    @FXML
    private ActionBanner selectedNote;

    /** @param keep opens the flow that keeps a whole database */
    public OverviewController(
            Workspace workspace,
            BulkActions actions,
            SchedulerViewModel scheduler,
            DemoGuide demo,
            Dialogs dialogs,
            Runnable keep) {
        this.workspace = workspace;
        this.actions = actions;
        this.scheduler = scheduler;
        this.demo = demo;
        this.dialogs = dialogs;
        this.keep = keep;
        model = new OverviewViewModel(workspace.summaries().all());
    }

    @FXML
    private void initialize() {
        Views.offer(askDestinations, workspace.statuses().asking().not(), workspace.statuses()::askAll);
        runEverything.setOnAction(event -> actions.runAll());
        keepDatabase.setOnAction(event -> keep.run());
        for (Group group : Group.values()) {
            GroupTile tile = new GroupTile(group, model.group());
            Views.follow(model.all(), all -> tile.show(model.count(group)));
            tiles.getChildren().add(tiles.getChildren().size() - 1, tile);
        }
        Views.follow(model.all(), all -> showCost());
        Views.followAll(this::showScheduler, model.all(), scheduler.state().value());
        demo.showIn(demoStep);

        model.search().bind(tableSearch.textProperty());
        tableSearch.leadsTo(summaries);
        summaries.show(model, workspace.now(), this::open);
        BulkMenu menu = new BulkMenu(actions, model.selected());
        bulkBar.getChildren().setAll(menu.buttons());
        summaries.setContextMenu(new ContextMenu(menu.items().toArray(MenuItem[]::new)));
        Views.followAll(this::showSelected, model.selected(), workspace.now());
        Platform.runLater(summaries::requestFocus);
    }

    private void open(ExportSummary summary) {
        workspace
                .exports()
                .select(
                        summary.canRun()
                                ? summary.ref()
                                : ExportRef.of(summary.ref().file()));
    }

    private void showCost() {
        DoubleSummaryStatistics dollars = model.dollarsPerMonth();
        monthlyCost.setText(Wording.month(
                dollars.getCount() == 0 ? null : dollars.getSum(),
                model.all().getValue().values().stream().anyMatch(ExportSummary::isCostEstimated)));
        monthlyCost.getTooltip().setText(text("overview.cost.hint", dollars.getCount(), model.count(Group.ALL)));
    }

    /** A table that is fresh without a scheduler here may be kept by another machine, unless none can reach it. */
    private void showScheduler() {
        SchedulerViewModel.State state = scheduler.state().value().get();
        long unkept = model.all().getValue().values().stream()
                .filter(ExportSummary::isScheduled)
                .filter(table -> table.condition() == Condition.STALE
                        || (table.condition() == Condition.NEVER && table.work() == null)
                        || !requireNonNull(table.export().outline()).sharesState())
                .count();
        if (state == null || state.running() || unkept == 0) {
            noScheduler.setVisible(false);
        } else {
            noScheduler.show(
                    Tone.INFO,
                    text("overview.noScheduler", unkept),
                    text("scheduler.install"),
                    () -> scheduler.ensure(dialogs::fail));
        }
    }

    private void showSelected() {
        List<ExportSummary> selected = model.selected().get();
        selectedCount.setText(selected.isEmpty() ? "" : text("overview.selected", selected.size()));
        String note = selected.size() == 1
                ? Wording.note(selected.get(0), workspace.now().getValue())
                : "";
        if (note.isEmpty()) {
            selectedNote.setVisible(false);
        } else {
            ExportSummary one = selected.get(0);
            selectedNote.show(
                    one.reason().isEmpty() ? Tone.INFO : ConditionLook.tone(one.condition()),
                    text("announce.one", one.name(), note),
                    text("overview.open"),
                    () -> open(one));
        }
    }
}
