package dev.tidemark.desktop.sidebar;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.desktop.model.Pick;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.Discovery;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.TreeItem;
import org.jspecify.annotations.Nullable;

/** A source or a collection. What lies below it is asked for when it is first opened, since counting may be billed. */
final class Branch extends TreeItem<SidebarRow> {
    private static final int MANY = 200;

    /** Lists a source's entries, or those below one of them. It is called off the window's thread. */
    interface Lister {
        List<Discovery.Entry> list(Connection source, @Nullable String parent);
    }

    private final Lister lister;
    private final Background background;
    private final ObservableValue<String> search;
    private @Nullable Loader<List<Branch>> below;

    Branch(SidebarRow row, Lister lister, Background background, ObservableValue<String> search) {
        super(row);
        this.lister = lister;
        this.background = background;
        this.search = search;
        expandedProperty().addListener((observable, before, open) -> {
            if (open && (below == null || below.problem().get() != null)) {
                reload();
            }
        });
    }

    @Override
    public boolean isLeaf() {
        return getValue() instanceof SidebarRow.Entry entry
                && !entry.source().type().hasChildren();
    }

    void reload() {
        if (below == null) {
            below = new Loader<>(background);
            below.busy().addListener((observable, before, now) -> filter());
        }
        Connection source = getValue().source();
        String parent =
                getValue() instanceof SidebarRow.Entry entry ? entry.entry().name() : null;
        below.load(() -> lister.list(source, parent).stream()
                .map(entry -> new Branch(new SidebarRow.Entry(source, entry), lister, background, search))
                .toList());
    }

    void cancel() {
        if (below != null) {
            below.cancel();
        }
    }

    /** Shows what the search finds here and below, and tells whether that is anything. */
    boolean filter() {
        boolean found = false;
        if (below != null) {
            List<Branch> all = requireNonNullElse(below.value().get(), List.of());
            List<TreeItem<SidebarRow>> shown =
                    new ArrayList<>(all.stream().filter(Branch::filter).toList());
            found = !shown.isEmpty();
            if (!found) {
                shown.add(new TreeItem<>(note(below, all.isEmpty())));
            }
            if (!shown.equals(getChildren())) {
                // The tree looks up the row of each item that is added to an open one, which takes quadratic time.
                boolean open = isExpanded();
                setExpanded(open && shown.size() < MANY);
                getChildren().setAll(shown);
                setExpanded(open);
            }
        }
        return found
                || (getValue() instanceof SidebarRow.Entry entry
                        && Texts.matches(entry.entry().name(), search.getValue()));
    }

    /** What this row's tick stands for: an entry itself, or the entries that a source has on show. */
    static List<Pick> picks(TreeItem<SidebarRow> item) {
        return (item.getValue() instanceof SidebarRow.Source ? item.getChildren().stream() : Stream.of(item))
                .flatMap(each ->
                        each.getValue() instanceof SidebarRow.Entry entry ? Stream.of(entry.pick()) : Stream.empty())
                .toList();
    }

    private SidebarRow note(Loader<List<Branch>> loader, boolean empty) {
        Connection source = getValue().source();
        Problem problem = loader.problem().get();
        if (problem != null) {
            return new SidebarRow.Failure(source, problem);
        }
        String none = getValue() instanceof SidebarRow.Source ? "sources.nothing" : "sources.noChildren";
        return new SidebarRow.Note(
                source, text(loader.busy().get() ? "sources.loading" : empty ? none : "sources.noMatch"));
    }
}
