package dev.tidemark.desktop.bulk;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.model.Condition;
import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.schedule.Freshness;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import org.kordamp.ikonli.javafx.FontIcon;

/** The actions for the selected tables: as a bar of buttons, and as a menu. */
public final class BulkMenu {
    /** @param possible is given at least one table */
    private record Action(String key, String icon, Predicate<Targets> possible, Consumer<Targets> perform) {}

    private final List<Action> frequent;
    private final List<Action> rare;
    private final ObservableValue<Targets> targets;

    public BulkMenu(BulkActions actions, ObservableValue<List<ExportSummary>> selected) {
        targets = selected.map(actions::targets);
        Predicate<Targets> valid = all(table -> table.export().outline() != null);
        Predicate<Targets> idle = all(table -> table.work() == null);
        Predicate<Targets> oneFile = chosen ->
                chosen.scopes().stream().map(ExportRef::file).distinct().count() == 1;
        frequent = List.of(
                new Action(
                        "bulk.admit", "fth-check", any(table -> table.condition() == Condition.HELD), actions::admit),
                new Action("action.run", "fth-play", any(table -> table.canRun() && !table.canStop()), actions::run),
                new Action("action.stop", "fth-square", any(ExportSummary::canStop), actions::stop),
                new Action(
                        "action.verify",
                        "fth-shield",
                        any(table -> table.canVerify() && !table.canStop()),
                        actions::verify),
                new Action(
                        "bulk.pause",
                        "fth-pause",
                        valid.and(any(table -> !table.isPaused() && table.canRun())),
                        chosen -> actions.pause(chosen, true)),
                new Action(
                        "bulk.unpause",
                        "fth-play-circle",
                        valid.and(all(ExportSummary::isPaused)),
                        chosen -> actions.pause(chosen, false)),
                new Action("bulk.schedule", "fth-clock", valid, actions::schedule),
                new Action(
                        "bulk.follow",
                        "fth-zap",
                        valid.and(any(ExportSummary::canFollow)),
                        chosen -> actions.schedule(chosen, Freshness.FOLLOW)),
                new Action("bulk.alerts", "fth-bell", valid, actions::alerts));
        rare = List.of(
                new Action(
                        "bulk.rename",
                        "fth-edit-2",
                        valid.and(oneFile).and(idle),
                        chosen -> actions.rename(file(chosen))),
                new Action("bulk.duplicate", "fth-copy", valid.and(oneFile), chosen -> actions.duplicate(file(chosen))),
                new Action("bulk.deploy", "fth-cloud", valid, actions::deploy),
                new Action("bulk.remove", "fth-trash-2", idle, actions::remove));
    }

    /** Only what is possible takes room. */
    public List<Node> buttons() {
        List<Node> buttons = new ArrayList<>();
        for (Action action : frequent) {
            Button button = new Button(text(action.key()), new FontIcon(action.icon()));
            button.getStyleClass().add("flat");
            button.setOnAction(event -> action.perform().accept(targets.getValue()));
            Views.showWhen(possible(action), button);
            buttons.add(button);
        }
        MenuButton more = new MenuButton("", new FontIcon("fth-more-horizontal"));
        more.setId("moreForSelected");
        more.setAccessibleText(text("export.more"));
        more.getStyleClass().addAll("button-icon", "flat", "no-arrow");
        more.getItems().setAll(rare.stream().map(this::item).toList());
        Views.showWhen(targets.map(chosen -> !chosen.tables().isEmpty()), more);
        buttons.add(more);
        return buttons;
    }

    public List<MenuItem> items() {
        return Stream.of(
                        frequent.stream().map(this::item),
                        Stream.<MenuItem>of(new SeparatorMenuItem()),
                        rare.stream().map(this::item))
                .flatMap(items -> items)
                .toList();
    }

    private MenuItem item(Action action) {
        MenuItem item = new MenuItem(text(action.key()), new FontIcon(action.icon()));
        item.setOnAction(event -> action.perform().accept(targets.getValue()));
        if (frequent.contains(action)) {
            item.visibleProperty().bind(possible(action));
        } else {
            item.disableProperty().bind(possible(action).map(possible -> !possible));
        }
        return item;
    }

    private ObservableValue<Boolean> possible(Action action) {
        return targets.map(
                chosen -> !chosen.tables().isEmpty() && action.possible().test(chosen));
    }

    private static ExportRef file(Targets chosen) {
        return ExportRef.of(chosen.scopes().get(0).file());
    }

    private static Predicate<Targets> any(Predicate<ExportSummary> test) {
        return chosen -> chosen.tables().stream().anyMatch(test);
    }

    private static Predicate<Targets> all(Predicate<ExportSummary> test) {
        return chosen -> chosen.tables().stream().allMatch(test);
    }
}
