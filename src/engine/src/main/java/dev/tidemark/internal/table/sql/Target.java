package dev.tidemark.internal.table.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Longs;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The destination table as SQL names it. Expressions call it {@code t}.
 *
 * @param columns empty if the table does not exist
 * @param filter the column that every query must filter on, if any
 */
public record Target(
        Dialect dialect,
        TableName name,
        ColumnType cursorType,
        List<Column> columns,
        @Nullable Column filter) {
    /** By which the warehouse's clock may be behind the source's. */
    public static final Duration CLOCK_MARGIN = Duration.ofMinutes(10);

    private static final Set<ColumnType> TIMES = EnumSet.of(ColumnType.TIMESTAMP, ColumnType.DATETIME, ColumnType.DATE);

    /** The table with its alias, and a WHERE that takes every row. */
    public String from() {
        return dialect.table(name) + " AS t WHERE " + everyRow();
    }

    /** A view that has the table's columns, and meets its partition filter itself. */
    public Target through(TableName view) {
        return new Target(dialect, view, cursorType, columns, null);
    }

    public String anyRow(String condition) {
        return "SELECT 1 AS found FROM " + from() + " AND " + condition + " LIMIT 1";
    }

    /** A constant of the cursor's type. */
    public String position(long position) {
        return cursorType == ColumnType.TIMESTAMP
                ? time(Times.ofMicros(Longs.constrainToRange(position, Times.LEAST_MICROS, Times.GREATEST_MICROS)))
                : Long.toString(position);
    }

    /** The position that an expression of the cursor's type stands for. */
    public String positionOf(String cursor) {
        return cursorType == ColumnType.TIMESTAMP ? dialect.microsOfTime(cursor) : cursor;
    }

    public String time(Instant time) {
        return dialect.time(time, ColumnType.TIMESTAMP);
    }

    public String column(Adoption.OldColumn column) {
        return "t." + column.path().stream().map(dialect::name).collect(joining("."));
    }

    /** An adopted cursor column in the cursor's type. */
    public String oldCursor(Adoption.OldColumn column, long unit) {
        if (column.type() == ColumnType.STRING && cursorType == ColumnType.TIMESTAMP) {
            // BigQuery reads no time with more than six digits after the second.
            return dialect.tryCast(
                    "REGEXP_REPLACE(" + column(column) + ", " + dialect.text("(\\.\\d{6})\\d+") + ", "
                            + dialect.text("\\1") + ")",
                    cursorType);
        } else if (column.type() != ColumnType.INT64 || cursorType == ColumnType.INT64) {
            return column.type() == cursorType ? column(column) : dialect.tryCast(column(column), cursorType);
        }
        return "CASE WHEN " + column(column) + " BETWEEN " + Times.LEAST_MICROS / unit + " AND "
                + Times.GREATEST_MICROS / unit + " THEN " + dialect.timeOfMicros(column(column) + " * " + unit)
                + " END";
    }

    public boolean canBeQueried() {
        return filter == null || TIMES.contains(filter.type());
    }

    /** One of Tidemark's columns, which a table that is about to be adopted does not have yet. */
    String own(String column, ColumnType type) {
        return Column.find(columns, column).isPresent() ? "t." + column : nothing(type);
    }

    String nothing(ColumnType type) {
        return "CAST(NULL AS " + dialect.type(type) + ")";
    }

    /** Other tools make this column a DATETIME. */
    ColumnType insertedAtType() {
        return Column.find(columns, OwnColumns.INSERTED_AT).map(Column::type).orElse(ColumnType.TIMESTAMP);
    }

    /** The start of an INSERT of these columns, up to their values. */
    String insertInto(String names) {
        return "INSERT INTO " + dialect.table(name) + " (_inserted_at, " + names + ")\nSELECT CAST(" + dialect.now()
                + " AS " + dialect.type(insertedAtType()) + "), ";
    }

    /** A condition that every row meets, and that satisfies a table which requires a partition filter. */
    public String everyRow() {
        if (filter == null) {
            return "TRUE";
        }
        String column = "t." + dialect.name(filter.name());
        return "(" + column + " IS NULL OR " + column + " >= "
                + dialect.time(Times.ofMicros(Times.LEAST_MICROS), filter.type()) + ")";
    }
}
