package dev.tidemark.desktop.browse;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.Strings;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.desktop.data.Grid;
import dev.tidemark.desktop.model.Pick;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.discovery.Discovery;
import dev.tidemark.workbench.discovery.Glance;
import dev.tidemark.workbench.editing.NewExports;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** What is typed, and what it was last found to select. A source may bill for looking, so typing alone asks nothing. */
final class BrowseViewModel {
    /** The arrow keys pass through the tree of sources without a look at each. */
    private static final Duration AFTER_SELECTING = Duration.ofMillis(250);

    /** @param pick exactly what was looked at */
    record Seen(Pick pick, Glance glance, Grid documents) {}

    private final Discovery discovery;
    private final ObservableValue<@Nullable Pick> shown;
    private final Loader<Seen> seen;
    private final StringProperty entry = new SimpleStringProperty("");
    private final StringProperty filter = new SimpleStringProperty("");
    private final StringProperty start = new SimpleStringProperty("");
    private final StringProperty cursor = new SimpleStringProperty("");
    private final ObjectProperty<List<String>> cursors = new SimpleObjectProperty<>(List.of());

    /** The entry that the cursor was suggested or chosen for. */
    private String advised = "";

    BrowseViewModel(Discovery discovery, ObservableValue<@Nullable Pick> shown, Background background) {
        this.discovery = discovery;
        this.shown = shown;
        seen = new Loader<>(background);
        Views.follow(shown, pick -> {
            advised = "";
            cursors.set(List.of());
            Stream.of(filter, start, cursor).forEach(typed -> typed.set(""));
            entry.set(pick == null ? "" : pick.entry());
            look(AFTER_SELECTING, found -> {});
        });
    }

    Loader<Seen> seen() {
        return seen;
    }

    StringProperty entry() {
        return entry;
    }

    StringProperty filter() {
        return filter;
    }

    StringProperty start() {
        return start;
    }

    /** Empty for none. */
    StringProperty cursor() {
        return cursor;
    }

    ReadOnlyObjectProperty<List<String>> cursors() {
        return cursors;
    }

    void look() {
        look(Duration.ZERO, found -> {});
    }

    /** What has been typed since the last look is tried first, so that no export is made of a filter that fails. */
    void export(Consumer<Pick> exporter) {
        Seen last = seen.value().get();
        if (last != null && last.pick().equals(typed())) {
            exporter.accept(last.pick());
        } else {
            look(Duration.ZERO, found -> exporter.accept(found.pick()));
        }
    }

    private void look(Duration pause, Consumer<Seen> then) {
        seen.show(null);
        if (shown.getValue() == null || entry.get().isBlank()) {
            return;
        }
        Pick pick = typed();
        boolean suggesting = !pick.entry().equals(advised);
        seen.loadAfter(pause, () -> glance(pick, suggesting), found -> {
            advised = pick.entry();
            cursors.set(found.glance().cursors());
            cursor.set(requireNonNullElse(found.glance().cursor(), ""));
            then.accept(found);
        });
    }

    private Seen glance(Pick pick, boolean suggesting) throws JsonProcessingException {
        Pick.Narrowing typed = requireNonNull(pick.narrowing());
        Glance glance;
        try {
            glance = discovery.glance(
                    pick.source(),
                    new NewExports.Choice(
                            pick.entry(), Strings.emptyToNull(typed.cursor()), null, typed.filter(), typed.start()),
                    suggesting);
        } catch (TidemarkException e) {
            // What was typed stands in no file, so a place in one would mislead.
            throw e.reworded(e.problem().replaceFirst("^.*?\\.yaml, line \\d+: ", ""), e.remedy());
        }
        Pick.Narrowing narrowing =
                new Pick.Narrowing(typed.filter(), requireNonNullElse(glance.cursor(), ""), typed.start());
        return new Seen(
                new Pick(pick.source(), pick.entry(), narrowing),
                glance,
                Grid.ofJson(List.of(), glance.sample()).plainFirst());
    }

    private Pick typed() {
        return new Pick(
                requireNonNull(shown.getValue()).source(),
                entry.get().strip(),
                new Pick.Narrowing(
                        filter.get().strip(), cursor.get(), start.get().strip()));
    }
}
