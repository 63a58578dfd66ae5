package dev.tidemark.internal.table;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The destination table as SQL sees it. Expressions call the table {@code t}, and give an adopted row the key, cursor and
 * deleted mark that it would have if Tidemark had written it. They do the same for a row of the Firebase extension's table.
 *
 * @param filter the column that every query must filter on, if any
 * @param changelog null for typed columns
 * @param oldDeleted where adopted rows hold the field of the {@code deleted} rule
 */
public record Target(
        Dialect dialect,
        TableName name,
        ColumnType cursorType,
        ColumnType insertedAtType,
        @Nullable Column filter,
        @Nullable FirebaseLayout changelog,
        @Nullable Adoption adoption,
        Adoption.@Nullable OldColumn oldDeleted,
        List<String> deletedValues) {

    private static final String SHOWN = "_tidemark_shown";

    /** By which the warehouse's clock may be behind the source's. */
    public static final Duration CLOCK_MARGIN = Duration.ofMinutes(10);

    private static final Set<ColumnType> TIMES = EnumSet.of(ColumnType.TIMESTAMP, ColumnType.DATETIME, ColumnType.DATE);

    /** With no adopted rows. */
    public static Target plain(Warehouse warehouse, TableInfo table, @Nullable Cursor cursor) {
        String filterName = table.filterColumn();
        Column filter = filterName == null
                ? null
                : Column.find(table.columns(), filterName).orElse(Column.of(filterName, ColumnType.TIMESTAMP));
        if (filter != null && !TIMES.contains(filter.type())) {
            throw TidemarkException.needsFix(
                    warehouse.target() + " requires a partition filter on " + filterName
                            + ", and Tidemark can write one for times only.",
                    "Switch off require_partition_filter on the table.");
        }
        ColumnType insertedAt = Column.find(table.columns(), OwnColumns.INSERTED_AT)
                .map(Column::type)
                .orElse(ColumnType.TIMESTAMP);
        return new Target(
                warehouse.dialect(),
                warehouse.target(),
                OwnColumns.cursorType(cursor),
                insertedAt,
                filter,
                null,
                null,
                null,
                List.of());
    }

    /** A query for people, of the table's rows from the newest on. */
    public static String newestRows(Warehouse warehouse, Export export) {
        Dialect dialect = warehouse.dialect();
        return "SELECT * FROM " + dialect.table(warehouse.target()) + " ORDER BY "
                + (export.firebase() == null
                        ? "_inserted_at DESC, _cursor DESC"
                        : dialect.name(Changelog.TIMESTAMP) + " DESC");
    }

    public Target adopted(Adoption how, Adoption.@Nullable OldColumn deletedColumn, List<String> values) {
        return new Target(dialect, name, cursorType, insertedAtType, filter, null, how, deletedColumn, values);
    }

    /** @param layout null for typed columns */
    public Target laidOutAs(@Nullable FirebaseLayout layout) {
        return new Target(
                dialect, name, cursorType, insertedAtType, filter, layout, adoption, oldDeleted, deletedValues);
    }

    /** The table with its alias, and a WHERE that takes every row. */
    public String from() {
        return dialect.table(name) + " AS t WHERE " + everyRow();
    }

    public String anyRow(String condition) {
        return "SELECT 1 AS found FROM " + from() + " AND " + condition + " LIMIT 1";
    }

    /** The query of {@code T_latest}. */
    public String latest() {
        String live = "NOT " + deleted();
        // Not QUALIFY, in which a column that is named t would hide the table's alias.
        String newest = "SELECT " + dialect.allBut(SHOWN) + " FROM (\nSELECT t.*, " + isNewest() + " AND " + live
                + " AS " + SHOWN + "\nFROM " + from() + (adoption == null ? "" : " AND " + key() + " IS NOT NULL")
                + "\n) WHERE " + SHOWN;
        // Rows without a key all stand, and would overload one worker if they were ranked as one partition.
        return adoption == null
                ? newest
                : newest + "\nUNION ALL\nSELECT t.* FROM " + from() + " AND " + key() + " IS NULL AND " + live;
    }

    /** Counts the keys whose newest row is not deleted. */
    public String liveKeys() {
        return "SELECT COUNT(*) AS total FROM (SELECT " + deleted() + " AS _deleted FROM " + from() + " AND " + key()
                + " IS NOT NULL QUALIFY " + isNewest() + ") AS n WHERE NOT n._deleted";
    }

    /** A constant of the cursor's type. */
    public String position(long position) {
        return cursorType == ColumnType.TIMESTAMP
                ? dialect.time(Times.ofMicros(position), cursorType)
                : Long.toString(position);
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

    /** Only {@code _inserted_at} spares BigQuery the older partitions. DuckDB's clock is a laptop's, and may be far off. */
    String readAfter(Instant time) {
        String read = readAt() + " > " + dialect.time(time, ColumnType.TIMESTAMP);
        return changelog != null || dialect == Dialect.DUCKDB
                ? read
                : read + " AND t._inserted_at >= " + dialect.time(time.minus(CLOCK_MARGIN), insertedAtType);
    }

    /** Tidemark's columns for comparing rows. A changelog has no versions; its times tell them apart. */
    String compared() {
        return key() + " AS _key, "
                + (changelog == null
                        ? "t._id, t._version, "
                        : "CAST(NULL AS " + dialect.type(ColumnType.STRING) + ") AS _id, 0 AS _version, ")
                + cursor() + " AS _cursor, " + readAt() + " AS _read_at, " + deleted() + " AS _deleted";
    }

    String isNewest() {
        if (changelog != null) {
            return "ROW_NUMBER() OVER (PARTITION BY " + key() + " ORDER BY " + readAt() + " DESC) = 1";
        }
        return "ROW_NUMBER() OVER (PARTITION BY " + key() + " ORDER BY t._read_at DESC NULLS LAST, "
                + (adoption == null ? "t._version DESC" : cursor() + " DESC NULLS LAST, t._inserted_at DESC NULLS LAST")
                + ") = 1";
    }

    /** Spells a key of several fields as {@code RowMaker} does. */
    String key() {
        if (changelog != null) {
            return "t.document_name";
        } else if (adoption == null || adoption.key().isEmpty()) {
            return "t._key";
        }
        List<String> parts = adoption.key().stream().map(this::text).toList();
        return "COALESCE(t._key, "
                + (parts.size() == 1
                        ? parts.get(0)
                        : parts.stream()
                                .map(part -> "REPLACE(REPLACE(" + part + ", '%', '%25'), '/', '%2F')")
                                .collect(joining(" || '/' || ")))
                + ")";
    }

    public String cursor() {
        if (changelog != null) {
            return "CAST(NULL AS " + dialect.type(cursorType) + ")";
        }
        return adoption == null || adoption.cursor() == null
                ? "t._cursor"
                : "CASE WHEN t._key IS NULL THEN " + oldCursor(adoption.cursor(), adoption.unit())
                        + " ELSE t._cursor END";
    }

    String deleted() {
        if (changelog != null) {
            return "(t.operation = 'DELETE')";
        }
        String oldRule = oldDeleted == null || deletedValues.isEmpty()
                ? ""
                : text(oldDeleted) + " IN ("
                        + deletedValues.stream().map(dialect::text).collect(joining(", ")) + "), ";
        return "COALESCE(t._deleted, " + oldRule + "FALSE)";
    }

    private String readAt() {
        return changelog == null ? "t._read_at" : "t." + dialect.name(Changelog.TIMESTAMP);
    }

    private String text(Adoption.OldColumn column) {
        return "CAST(" + column(column) + " AS " + dialect.type(ColumnType.STRING) + ")";
    }

    private String everyRow() {
        if (filter == null) {
            return "TRUE";
        }
        String column = "t." + dialect.name(filter.name());
        return "(" + column + " IS NULL OR " + column + " >= "
                + dialect.time(Times.ofMicros(Times.LEAST_MICROS), filter.type()) + ")";
    }
}
