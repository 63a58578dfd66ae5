package dev.tidemark.desktop.schedule;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.FormField;
import dev.tidemark.desktop.ui.Tile;
import dev.tidemark.desktop.ui.Views;
import java.util.List;
import java.util.Map;
import javafx.beans.binding.BooleanBinding;
import javafx.fxml.FXML;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TextField;

/** The Schedule tab. */
public final class ScheduleController {
    private record Choice(String name, String when) {}

    private static final List<Choice> USUAL = List.of(
            new Choice(text("fresh.follow"), Freshness.FOLLOW),
            new Choice(text("schedule.quarterHourly"), "every 15m"),
            new Choice(text("schedule.hourly"), "every 1h"),
            new Choice(text("schedule.daily"), "0 6 * * *"),
            new Choice(text("schedule.weekdays"), "0 6 * * MON-FRI"),
            new Choice(text("schedule.weekly"), "0 3 * * SUN"),
            new Choice(text("schedule.monthly"), "0 3 1 * *"),
            new Choice(text("schedule.never"), ""));

    private final ScheduleViewModel model;
    private final SchedulerViewModel scheduler;

    @FXML
    private Node schedule;

    @FXML
    private TextField scheduleRun;

    @FXML
    private TextField scheduleRepair;

    @FXML
    private TextField scheduleZone;

    @FXML
    private TextField webhook;

    @FXML
    private MenuButton runChoices;

    @FXML
    private MenuButton repairChoices;

    @FXML
    private Label nextRuns;

    @FXML
    private Label nextRepairs;

    @FXML
    private Node repairColumn;

    @FXML
    private Banner scheduleProblem;

    @FXML
    private Label unsavedSchedule;

    @FXML
    private Button revertSchedule;

    @FXML
    private Button saveSchedule;

    @FXML
    private Tile lastRun;

    @FXML
    private Tile nextRun;

    @FXML
    private TextField heartbeat;

    @FXML
    private CheckBox paused;

    @FXML
    private Button testWebhook;

    @FXML
    private Banner testOutcome;

    @FXML
    private Banner scheduleWarning;

    @FXML
    private Banner schedulerState;

    @FXML
    private Button install;

    @FXML
    private Button uninstall;

    public ScheduleController(ScheduleViewModel model, SchedulerViewModel scheduler) {
        this.model = model;
        this.scheduler = scheduler;
    }

    @FXML
    private void initialize() {
        Map.of(
                        scheduleRun,
                        model.run(),
                        scheduleRepair,
                        model.repair(),
                        scheduleZone,
                        model.zone(),
                        webhook,
                        model.webhook(),
                        heartbeat,
                        model.heartbeat())
                .forEach((field, value) -> {
                    field.textProperty().bindBidirectional(value);
                    field.setOnAction(event -> saveSchedule.fire());
                });
        offerUsual(USUAL, runChoices, scheduleRun);
        offerUsual(USUAL.subList(1, USUAL.size()), repairChoices, scheduleRepair);
        runChoices.getItems().get(0).visibleProperty().bind(model.canFollow());
        paused.selectedProperty().bindBidirectional(model.paused());
        Views.offer(testWebhook, model.canTest(), model::test);
        Views.follow(model.tested(), outcome -> outcome.showIn(testOutcome));
        Views.follow(model.heartbeatError(), FormField.around(heartbeat)::showError);
        Views.showWhen(model.offersRepair(), repairColumn);
        Views.follow(model.outlook(), outlook -> {
            show(outlook.runs(), scheduleRun, nextRuns);
            show(outlook.repairs(), scheduleRepair, nextRepairs);
            FormField.around(scheduleZone).showError(outlook.zoneError());
        });
        Views.follow(model.webhookError(), FormField.around(webhook)::showError);
        Views.follow(model.problem(), scheduleProblem::show);
        unsavedSchedule.visibleProperty().bind(model.changed());
        Views.offer(revertSchedule, model.changed(), model::revert);
        Views.offer(saveSchedule, model.canSave(), model::save);
        Views.saveByKey(schedule, saveSchedule);
        Views.follow(model.punctuality(), punctuality -> {
            if (punctuality != null) {
                lastRun.show(punctuality.last());
                nextRun.show(punctuality.next());
                punctuality.warning().showIn(scheduleWarning);
            }
        });

        Loader<SchedulerViewModel.State> state = scheduler.state();
        BooleanBinding idle = scheduler.change().busy().not();
        Views.followAll(
                () -> scheduler.summary().showIn(schedulerState),
                state.value(),
                state.problem(),
                scheduler.change().busy());
        Views.showWhen(
                state.value()
                        .map(known -> !known.installed() || !known.running())
                        .orElse(true),
                install);
        Views.showWhen(state.value().map(SchedulerViewModel.State::installed).orElse(false), uninstall);
        install.textProperty()
                .bind(uninstall
                        .visibleProperty()
                        .map(installed -> installed ? text("scheduler.reinstall") : text("scheduler.install")));
        Views.offer(install, idle, scheduler::install);
        Views.offer(uninstall, idle, scheduler::uninstall);
    }

    private static void offerUsual(List<Choice> choices, MenuButton menu, TextField field) {
        for (Choice choice : choices) {
            MenuItem item = new MenuItem(choice.name());
            item.setOnAction(event -> field.setText(choice.when()));
            menu.getItems().add(item);
        }
    }

    private static void show(Forecast forecast, TextField field, Label times) {
        FormField.around(field).showError(forecast.error());
        times.setText(String.join("\n", forecast.times()));
        times.setManaged(!forecast.times().isEmpty());
    }
}
