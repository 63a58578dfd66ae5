package dev.tidemark.desktop.sidebar;

import dev.tidemark.desktop.model.ConnectionList;
import dev.tidemark.desktop.model.Pick;
import dev.tidemark.desktop.model.Remembered;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.connections.Connection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.scene.control.TreeItem;

/** The tree of sources, and what is ticked in it. Ticks outlast a search. */
final class SourcesViewModel {
    private final Branch.Lister lister;
    private final Background background;
    private final Remembered remembered;
    private final StringProperty search = new SimpleStringProperty("");
    private final TreeItem<SidebarRow> root = new TreeItem<>();
    private final Map<Connection, Branch> sources = new LinkedHashMap<>();
    private final ObjectProperty<Set<Pick>> ticked = new SimpleObjectProperty<>(Set.of());

    SourcesViewModel(ConnectionList connections, Branch.Lister lister, Background background, Remembered remembered) {
        this.lister = lister;
        this.background = background;
        this.remembered = remembered;
        root.setExpanded(true);
        Views.follow(connections.all(), this::show);
        connections.whenSaved(this::reload);
        search.addListener((observable, before, now) -> sources.values().forEach(Branch::filter));
    }

    TreeItem<SidebarRow> root() {
        return root;
    }

    StringProperty search() {
        return search;
    }

    /** In the order of ticking. */
    ReadOnlyObjectProperty<Set<Pick>> ticked() {
        return ticked;
    }

    void toggle(TreeItem<SidebarRow> item) {
        List<Pick> picks = Branch.picks(item);
        Set<Pick> next = new LinkedHashSet<>(ticked.get());
        if (!next.addAll(picks)) {
            picks.forEach(next::remove);
        }
        ticked.set(next);
    }

    void untickAll() {
        ticked.set(Set.of());
    }

    void reload(Connection source) {
        Branch branch = sources.get(source);
        if (branch != null) {
            branch.reload();
            branch.setExpanded(true);
        }
    }

    private void show(List<Connection> all) {
        Map<Connection, Branch> before = new HashMap<>(sources);
        sources.clear();
        for (Connection connection : all) {
            if (connection.type().isSource()) {
                sources.put(
                        connection,
                        Optional.ofNullable(before.remove(connection)).orElseGet(() -> branch(connection)));
            }
        }
        before.values().forEach(Branch::cancel);
        root.getChildren().setAll(sources.values());
        Set<Pick> kept = new LinkedHashSet<>(ticked.get());
        kept.removeIf(pick -> !sources.containsKey(pick.source()));
        ticked.set(kept);
    }

    private Branch branch(Connection source) {
        Branch branch = new Branch(new SidebarRow.Source(source), lister, background, search);
        String key = "open." + source.name();
        branch.setExpanded(Boolean.parseBoolean(remembered.get(key, "")));
        remembered.keep(key, branch.expandedProperty());
        return branch;
    }
}
