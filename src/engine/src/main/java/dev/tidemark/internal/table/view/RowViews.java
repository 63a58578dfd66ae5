package dev.tidemark.internal.table.view;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.sql.Versions;
import dev.tidemark.internal.table.view.ViewQuery.Output;
import java.util.List;
import java.util.stream.Stream;

/** The views whose rows are rows of the table. */
final class RowViews {
    private RowViews() {}

    /** @param current a query for the current documents */
    static ViewQuery flat(Target target, String current) {
        return new ViewQuery(
                ViewNames.FLAT,
                "The current documents, with records spread into columns.",
                target.columns().stream()
                        .flatMap(column -> spread(target.dialect(), List.of(), column))
                        .toList(),
                "(" + current + ") AS t");
    }

    /**
     * A row without values is no version. It only ends the one before.
     *
     * @param repeats a row can be there twice, so that one of the two held for no time
     */
    static ViewQuery history(Versions versions, boolean repeats) {
        Target target = versions.rows().target();
        return new ViewQuery(
                ViewNames.HISTORY,
                "Every version of each document, with the time for which it held.",
                Stream.concat(
                                target.columns().stream().map(column -> of(target.dialect(), List.of(column.name()))),
                                Stream.of(
                                        Output.added("t." + Versions.FROM, "_valid_from"),
                                        Output.added("t." + Versions.TO, "_valid_to")))
                        .toList(),
                "(" + versions.dated() + ") AS t\nWHERE NOT " + versions.isBare()
                        + (repeats
                                ? " AND NOT COALESCE(" + versions.rows().readAt() + " = t." + Versions.TO + ", FALSE)"
                                : ""));
    }

    private static Stream<Output> spread(Dialect dialect, List<String> above, Column column) {
        List<String> path =
                Stream.concat(above.stream(), Stream.of(column.name())).toList();
        return column.type() == ColumnType.RECORD && !column.repeated()
                ? column.fields().stream().flatMap(inner -> spread(dialect, path, inner))
                : Stream.of(of(dialect, path));
    }

    private static Output of(Dialect dialect, List<String> path) {
        return new Output(
                "t." + String.join(".", path.stream().map(dialect::name).toList()), String.join("_", path), path);
    }
}
