package dev.tidemark.internal.table.sql;

import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.spi.warehouse.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Adds a row for each change to the Firebase extension's table. */
public record ChangelogInsert(FirebaseLayout layout) implements WriteMode {
    private static final String IN_ORDER = " OVER (PARTITION BY c._key ORDER BY c._order)";
    private static final String IS_FIRST = "ROW_NUMBER()" + IN_ORDER + " = 1";

    @Override
    public List<String> writes(Comparison comparison, List<String> columns) {
        Target target = comparison.target();
        Dialect dialect = target.dialect();
        Fates fates = comparison.staged().fates();
        boolean heard = comparison.staged() instanceof Staged.Heard;

        Map<String, String> values = new LinkedHashMap<>();
        columns.forEach(column -> values.put(column, "s." + dialect.name(column)));
        values.put(Changelog.TIMESTAMP, time(target, fates));
        values.put(Changelog.DOCUMENT_NAME, "c._key");
        values.put(Changelog.OPERATION, operation(heard));
        values.put(Changelog.DOCUMENT_ID, "COALESCE(c._id, REGEXP_EXTRACT(c._key, '[^/]+$'))");
        List<String> previous = new ArrayList<>();
        if (layout.oldData()) {
            previous.add(Changelog.DATA);

            values.put(
                    Changelog.OLD_DATA,
                    "CASE WHEN " + operation(heard) + " IN ('UPDATE', 'DELETE') THEN " + before(Changelog.DATA, heard)
                            + " END");
        }
        if (fates != null) {
            // A document that was found gone has no staged row.
            values.put(Changelog.EVENT_ID, "COALESCE(s.event_id, '" + Times.micros(fates.goneAt()) + "-' || c._key)");
            if (layout.pathParams()) {
                previous.add(Changelog.PATH_PARAMS);
                values.put(Changelog.PATH_PARAMS, "COALESCE(s.path_params, p.path_params)");
            }
        }
        FirebaseLayout.TimeColumn time = layout.timeColumn();
        if (time != null) {
            // A delete stays in its document's partition, where queries on that column look for it.
            String column = dialect.name(time.name());
            previous.add(column);
            values.put(
                    time.name(), "CASE WHEN c._deleted THEN " + before(column, heard) + " ELSE s." + column + " END");
        }
        // What a flush writes for a document depends on its other rows, and the backlog bounds its size.
        UnaryOperator<String> inSlice = order -> heard ? "" : dialect.inSlice(order);
        return List.of("INSERT INTO " + dialect.table(target.name())
                + values.keySet().stream().map(dialect::name).collect(joining(", ", " (", ")"))
                + "\nSELECT " + String.join(",\n  ", values.values()) + "\nFROM " + CHANGES + " AS c LEFT JOIN "
                + comparison.stagingTable()
                + " AS s ON s._order = c._order" + inSlice.apply("s._order")
                + previousRows(comparison.rows(), previous, inSlice.apply("COALESCE(k._order, -1)"))
                + "\nWHERE TRUE" + inSlice.apply("COALESCE(c._order, -1)"));
    }

    /** A document that exists though its newest row is a later DELETE is dated by its read, or it would stay hidden. */
    private static String time(Target target, @Nullable Fates fates) {
        String written = "s." + target.dialect().name(Changelog.TIMESTAMP);
        String gone = fates == null ? "" : "WHEN c.kind = 'deleted' THEN " + target.time(fates.goneAt()) + " ";
        return "CASE " + gone + "WHEN c.old_read_at >= " + written + " THEN s._read_at ELSE " + written + " END";
    }

    /** A column's value in the document's previous row, which a flush may bring itself. */
    private static String before(String column, boolean heard) {
        return heard
                ? "CASE WHEN " + IS_FIRST + " THEN p." + column + " ELSE LAG(s." + column + ")" + IN_ORDER + " END"
                : "p." + column;
    }

    /** A listener tells that a document is new, perhaps of several versions. A run has only the table to go by. */
    private static String operation(boolean heard) {
        return heard
                ? "CASE WHEN s.operation = 'CREATE' AND NOT c.old_deleted AND " + IS_FIRST
                        + " THEN 'UPDATE' ELSE s.operation END"
                : "CASE WHEN c._deleted THEN 'DELETE' WHEN s.operation = 'UPDATE' AND COALESCE(c.old_deleted, TRUE) THEN 'CREATE' ELSE s.operation END";
    }

    private static String previousRows(StoredRows rows, List<String> columns, String inSlice) {
        if (columns.isEmpty()) {
            return "";
        }
        return "\nLEFT JOIN (SELECT " + rows.key() + " AS _key"
                + columns.stream().map(column -> ", t." + column).collect(joining()) + " FROM "
                + rows.target().from() + " AND " + rows.key() + " IN (SELECT k._key FROM " + CHANGES
                + " AS k WHERE TRUE" + inSlice + ")\nQUALIFY " + rows.isNewest()
                + ") AS p ON p._key = c._key";
    }
}
