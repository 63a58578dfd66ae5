package dev.tidemark.desktop.unload;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.Discovery;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.yaml.YamlText;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** What to unload: the ticked columns of the catalog's table, or the result of a query. */
final class SelectionForm {
    private final CatalogViewModel catalog;
    private final BooleanProperty byQuery = new SimpleBooleanProperty();
    private final ObjectProperty<Set<String>> unticked = new SimpleObjectProperty<>(Set.of());
    private final StringProperty filter = new SimpleStringProperty("");
    private final StringProperty query = new SimpleStringProperty("");
    private final ObjectProperty<@Nullable String> scratch = new SimpleObjectProperty<>();
    private final BooleanBinding needsScratch;
    private String suggested = "";

    SelectionForm(CatalogViewModel catalog) {
        this.catalog = catalog;
        needsScratch = Bindings.createBooleanBinding(
                () -> byQuery.get()
                        || (catalog.table().get() != null
                                && !catalog.table().get().kind().equals("table")),
                byQuery,
                catalog.table());
        catalog.table().addListener((observable, before, now) -> {
            unticked.set(Set.of());
            filter.set("");
        });
        // The connection's dataset is the one that its user is known to write to.
        Views.follow(catalog.datasets().value(), found -> {
            Connection connection = catalog.connection().get();
            scratch.set(found == null || connection == null ? null : connection.setting("dataset"));
        });
        Views.followAll(this::suggestQuery, byQuery, catalog.columns().value());
    }

    BooleanProperty byQuery() {
        return byQuery;
    }

    ReadOnlyObjectProperty<Set<String>> unticked() {
        return unticked;
    }

    StringProperty filter() {
        return filter;
    }

    StringProperty query() {
        return query;
    }

    /** The dataset that holds the result of a query or a view while it is read. */
    ObjectProperty<@Nullable String> scratch() {
        return scratch;
    }

    BooleanBinding needsScratch() {
        return needsScratch;
    }

    List<ObservableValue<?>> inputs() {
        return List.of(catalog.connection(), catalog.columns().value(), byQuery, unticked, filter, query, scratch);
    }

    /** Unticks the columns if all of them are ticked, and else ticks them. */
    void toggle(List<Discovery.Column> columns) {
        Set<String> names = columns.stream().map(Discovery.Column::name).collect(Collectors.toSet());
        Set<String> next = new HashSet<>(unticked.get());
        if (!next.removeAll(names)) {
            next.addAll(names);
        }
        unticked.set(next);
    }

    /** In the table's order. */
    List<String> ticked() {
        return requireNonNullElse(catalog.columns().value().get(), List.<Discovery.Column>of()).stream()
                .map(Discovery.Column::name)
                .filter(name -> !unticked.get().contains(name))
                .toList();
    }

    /** What the user has yet to do; empty once {@link #write} can be called. */
    String missing() {
        if (catalog.connection().get() == null) {
            return text("unload.needs.connection");
        } else if (byQuery.get()) {
            return query.get().isBlank() ? text("unload.needs.query") : "";
        } else if (catalog.columns().value().get() == null) {
            return text("unload.needs.table");
        }
        return ticked().isEmpty() ? text("unload.needs.column") : "";
    }

    ExportText write(ExportText start) {
        ExportText file = start.with(
                key("connection"), requireNonNull(catalog.connection().get()).name());
        if (needsScratch.get()) {
            file = file.with(key("materializationDataset"), scratch.get());
        }
        if (byQuery.get()) {
            return file.with(key("query"), query.get().strip());
        }
        YamlText table = file.with(key("table"), tableName()).yaml();
        // With no list, the unload also takes the columns that the table gains later.
        return new ExportText(table.set(key("fields"), unticked.get().isEmpty() ? List.of() : ticked()))
                .with(key("filter"), filter.get().strip());
    }

    /** Until the user has written in it, the query says what the ticks and the filter say. */
    private void suggestQuery() {
        if (byQuery.get()
                && !ticked().isEmpty()
                && (query.get().isBlank() || query.get().equals(suggested))) {
            String columns = unticked.get().isEmpty()
                    ? "*"
                    : ticked().stream().map(SelectionForm::quote).collect(joining(", "));
            suggested = "SELECT " + columns + "\nFROM " + quote(tableName())
                    + (filter.get().isBlank() ? "" : "\nWHERE " + filter.get().strip());
            query.set(suggested);
        }
    }

    private String tableName() {
        return catalog.dataset().get() + "."
                + requireNonNull(catalog.table().get()).name();
    }

    private static String quote(String name) {
        return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`";
    }

    private static List<String> key(String name) {
        return List.of("source", name);
    }
}
