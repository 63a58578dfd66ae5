package dev.tidemark.desktop.export;

import static dev.tidemark.desktop.text.Texts.text;

import java.util.List;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.BooleanExpression;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.input.KeyCombination;

/** The Export menu, which the menu bar, the heading and the list of exports all offer. */
public final class ExportMenu {
    private final boolean shortcuts;

    private ExportMenu(boolean shortcuts) {
        this.shortcuts = shortcuts;
    }

    /** For the menu bar alone: a key can belong to one item only. */
    public static List<MenuItem> withShortcuts(ExportActions actions) {
        return new ExportMenu(true).items(actions);
    }

    public static List<MenuItem> plain(ExportActions actions) {
        return new ExportMenu(false).items(actions);
    }

    private List<MenuItem> items(ExportActions actions) {
        BooleanBinding toTable = actions.isUnload().not();
        BooleanBinding single = actions.isSet().not();
        BooleanBinding ownTable = actions.isValid().and(toTable).and(single);
        FollowViewModel following = actions.following();
        MenuItem follow = item("action.follow", "Shortcut+L", following.switchable(), following::flip);
        follow.textProperty().bind(following.on().map(on -> on ? text("menu.unfollow") : text("action.follow")));
        return List.of(
                item("action.run", "Shortcut+R", actions.canStart(), actions::run),
                item("menu.options", "Shortcut+Shift+R", actions.canStart().and(single), actions::runWithOptions),
                item("action.stop", "Shortcut+Period", actions.canStop(), actions::stop),
                only(following.offered(), follow),
                new SeparatorMenuItem(),
                item("menu.refresh", "F5", actions.isValid().and(single), actions::refresh),
                item("action.check", "Shortcut+K", actions.isSelected().and(single), actions::check),
                only(
                        toTable,
                        item(
                                "action.verify",
                                "Shortcut+Shift+K",
                                actions.canStart().and(toTable),
                                actions::verify)),
                only(toTable, item("menu.migrate", "", ownTable, actions::migrate)),
                only(toTable, item("menu.erase", "", ownTable, actions::erase)),
                item("bulk.deploy", "", actions.isValid(), actions::deploy),
                item("menu.command", "Shortcut+Shift+C", actions.isSelected(), actions::copyCommand),
                new SeparatorMenuItem(),
                item("menu.runAll", "", actions.hasExports(), actions::runAll),
                item("menu.stopAll", "", actions.isAnyRunning(), actions::stopAll),
                new SeparatorMenuItem(),
                item("bulk.rename", "F2", actions.canDelete().and(actions.isValid()), actions::rename),
                item("bulk.duplicate", "", actions.isValid(), actions::duplicate),
                only(toTable, item("menu.remove", "", actions.canRemove(), actions::remove)),
                item("menu.delete", "", actions.canDelete(), actions::delete));
    }

    private static MenuItem only(BooleanExpression offered, MenuItem item) {
        item.visibleProperty().bind(offered);
        return item;
    }

    private MenuItem item(String key, String keys, BooleanExpression possible, Runnable action) {
        MenuItem item = new MenuItem(text(key));
        if (shortcuts && !keys.isEmpty()) {
            item.setAccelerator(KeyCombination.valueOf(keys));
        }
        item.disableProperty().bind(possible.not());
        item.setOnAction(event -> action.run());
        return item;
    }
}
