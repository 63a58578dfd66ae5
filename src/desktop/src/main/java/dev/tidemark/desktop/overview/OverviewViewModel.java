package dev.tidemark.desktop.overview;

import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.Collection;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The tables that the filters let through, in the chosen order, and those of them that are selected. */
public final class OverviewViewModel {
    private final ObservableValue<Map<ExportRef, ExportSummary>> all;
    private final StringProperty search = new SimpleStringProperty("");
    private final ObjectProperty<Group> group = new SimpleObjectProperty<>(Group.ALL);
    private final ObjectProperty<@Nullable Comparator<ExportSummary>> order = new SimpleObjectProperty<>();
    private final ObjectProperty<List<ExportSummary>> shown = new SimpleObjectProperty<>(List.of());
    private final ObjectProperty<List<ExportSummary>> selected = new SimpleObjectProperty<>(List.of());

    public OverviewViewModel(ObservableValue<Map<ExportRef, ExportSummary>> all) {
        this.all = all;
        Views.followAll(this::update, all, search, group, order);
    }

    StringProperty search() {
        return search;
    }

    ObjectProperty<Group> group() {
        return group;
    }

    /** Null puts problems first. */
    ObjectProperty<@Nullable Comparator<ExportSummary>> order() {
        return order;
    }

    ObservableValue<Map<ExportRef, ExportSummary>> all() {
        return all;
    }

    ReadOnlyObjectProperty<List<ExportSummary>> shown() {
        return shown;
    }

    /** Only tables on show, so that no action reaches one that a filter hides. */
    ReadOnlyObjectProperty<List<ExportSummary>> selected() {
        return selected;
    }

    void select(Collection<ExportRef> refs) {
        Set<ExportRef> wanted = Set.copyOf(refs);
        selected.set(shown.get().stream()
                .filter(summary -> wanted.contains(summary.ref()))
                .toList());
    }

    long count(Group counted) {
        return all.getValue().values().stream().filter(counted::has).count();
    }

    DoubleSummaryStatistics dollarsPerMonth() {
        return all.getValue().values().stream()
                .map(ExportSummary::dollarsPerMonth)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .summaryStatistics();
    }

    private void update() {
        List<ExportRef> kept = selected.get().stream().map(ExportSummary::ref).toList();
        Comparator<ExportSummary> chosen = order.get();
        shown.set(all.getValue().values().stream()
                .filter(summary -> group.get().has(summary) && isFound(summary))
                .sorted(chosen == null ? ExportSummary.BY_URGENCY : chosen.thenComparing(ExportSummary.BY_URGENCY))
                .toList());
        select(kept);
    }

    private boolean isFound(ExportSummary summary) {
        ExportOutline outline = summary.export().outline();
        return search.get().isBlank()
                || Stream.of(
                                summary.name(),
                                Texts.of("condition", summary.condition()),
                                outline == null ? "" : outline.source(),
                                outline == null ? "" : outline.destination())
                        .anyMatch(words -> Texts.matches(words, search.get()));
    }
}
