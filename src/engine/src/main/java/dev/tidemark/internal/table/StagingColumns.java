package dev.tidemark.internal.table;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.warehouse.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** BigQuery assigns the fields of a record by position, so a staging table's records have to be those of the table. */
public final class StagingColumns {
    private StagingColumns() {}

    /** Tidemark's own, and each top-level column of the schema as the table will have it. */
    public static List<Column> of(Dialect dialect, Baseline baseline, @Nullable Cursor cursor, Schema schema) {
        List<Column> columns = new ArrayList<>(OwnColumns.of(cursor));
        columns.removeIf(column -> column.name().equals(OwnColumns.INSERTED_AT));
        columns.add(Column.of(OwnColumns.ORDER, ColumnType.INT64));
        columns.addAll(arranged(schema.columns(), baseline.columns(), dialect));
        return columns;
    }

    /** Whether the other columns include these by name, with the same types, and the same fields in the same order. */
    public static boolean assignable(List<Column> columns, List<Column> others) {
        Map<String, Column> byName = Column.byLowerCaseName(others);
        return columns.stream()
                .allMatch(column -> same(column, byName.get(column.name().toLowerCase(Locale.ROOT))));
    }

    private static boolean same(Column column, @Nullable Column other) {
        return other != null
                && column.name().equalsIgnoreCase(other.name())
                && column.type() == other.type()
                && column.repeated() == other.repeated()
                && column.fields().size() == other.fields().size()
                && IntStream.range(0, column.fields().size())
                        .allMatch(
                                i -> same(column.fields().get(i), other.fields().get(i)));
    }

    private static List<Column> arranged(List<Column> wanted, List<Column> table, Dialect dialect) {
        Map<String, Column> existing = Column.byLowerCaseName(table);
        return wanted.stream()
                .map(column -> {
                    Column old = existing.get(column.name().toLowerCase(Locale.ROOT));
                    List<Column> oldFields = old == null || column.fields().isEmpty() ? List.of() : old.fields();
                    Map<String, Column> ours = Column.byLowerCaseName(column.fields());
                    List<Column> fields = Column.union(oldFields, column.fields()).stream()
                            .map(field -> ours.getOrDefault(field.name().toLowerCase(Locale.ROOT), field))
                            .toList();
                    return new Column(
                            column.name(),
                            dialect.stored(column.type()),
                            column.repeated() ? Column.Mode.REPEATED : Column.Mode.NULLABLE,
                            arranged(fields, oldFields, dialect),
                            "");
                })
                .toList();
    }
}
