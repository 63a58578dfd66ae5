package dev.tidemark.desktop.data;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.desktop.model.OpenExport;
import dev.tidemark.desktop.model.Previews;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.operations.QueryResult;
import java.util.List;
import java.util.function.Function;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The rows on show, and the chosen one in full. The table is read only when asked for, since a query may be billed. */
public final class DataViewModel {
    /** A table makes a node for every column, seen or not, so wide ones are reached through the search. */
    static final int MOST_COLUMNS = 24;

    public static final int MOST_ROWS = 100;

    enum Origin {
        SAMPLE,
        TABLE
    }

    private final ObservableValue<@Nullable OpenExport> open;
    private final Previews previews;
    private final Function<ExportRef, QueryResult> peek;
    private final Loader<Grid> grid;
    private final Loader<List<String>> detail;
    private final ObjectProperty<Origin> origin = new SimpleObjectProperty<>(Origin.SAMPLE);
    private final ObjectProperty<Grid.@Nullable Row> chosen = new SimpleObjectProperty<>();
    private final BooleanProperty showsDocument = new SimpleBooleanProperty(true);
    private final StringProperty search = new SimpleStringProperty("");
    private final ObjectProperty<List<String>> columns = new SimpleObjectProperty<>(List.of());
    private final StringProperty summary = new SimpleStringProperty("");

    public DataViewModel(
            ObservableValue<@Nullable OpenExport> open,
            Previews previews,
            Function<ExportRef, QueryResult> peek,
            Background background) {
        this.open = open;
        this.previews = previews;
        this.peek = peek;
        grid = new Loader<>(background);
        detail = new Loader<>(background);
        open.map(OpenExport::ref).addListener((observable, before, now) -> origin.set(Origin.SAMPLE));
        origin.addListener((observable, before, now) -> {
            grid.show(null);
            showsDocument.set(now == Origin.SAMPLE);
            load();
        });
        previews.current().value().addListener((observable, before, now) -> {
            if (origin.get() == Origin.SAMPLE) {
                load();
            }
        });
        grid.value().addListener((observable, before, now) -> filter());
        search.addListener((observable, before, now) -> filter());
        chosen.addListener((observable, before, now) -> loadDetail());
        showsDocument.addListener((observable, before, now) -> loadDetail());
        load();
    }

    Previews previews() {
        return previews;
    }

    Loader<Grid> grid() {
        return grid;
    }

    ObjectProperty<Origin> origin() {
        return origin;
    }

    ObjectProperty<Grid.@Nullable Row> chosen() {
        return chosen;
    }

    BooleanProperty showsDocument() {
        return showsDocument;
    }

    StringProperty search() {
        return search;
    }

    ReadOnlyObjectProperty<List<String>> columns() {
        return columns;
    }

    ReadOnlyStringProperty summary() {
        return summary;
    }

    ObservableValue<List<String>> detail() {
        return detail.value().orElse(List.of());
    }

    void load() {
        OpenExport export = open.getValue();
        Previews.Previewed previewed = previews.current().value().get();
        if (origin.get() == Origin.TABLE && export != null) {
            grid.load(() -> Grid.of(peek.apply(export.ref())));
        } else if (previewed != null) {
            grid.load(() -> Grid.of(previewed.preview()));
        } else {
            grid.show(null);
        }
    }

    private void filter() {
        Grid shown = requireNonNullElse(grid.value().get(), new Grid(List.of(), List.of()));
        List<String> found = shown.columns().stream()
                .filter(name -> Texts.matches(name, search.get()))
                .limit(MOST_COLUMNS)
                .toList();
        columns.set(found);
        summary.set(
                found.size() == shown.columns().size()
                        ? text("data.summary", shown.rows().size())
                        : text(
                                "data.summary.some",
                                shown.rows().size(),
                                found.size(),
                                shown.columns().size()));
    }

    private void loadDetail() {
        Grid.Row row = chosen.get();
        if (row == null) {
            detail.show(null);
        } else {
            JsonNode json = showsDocument.get() && row.document() != null ? row.document() : row.values();
            detail.load(() -> Grid.lines(json));
        }
    }
}
