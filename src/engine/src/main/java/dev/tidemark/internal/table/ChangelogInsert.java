package dev.tidemark.internal.table;

import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.spi.warehouse.Dialect;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The statement of a {@link Publication} that adds its changes to the Firebase extension's table.
 *
 * @param changes the table that holds the comparison's result
 */
record ChangelogInsert(Comparison comparison, FirebaseLayout layout, String changes) {
    private static final String IN_ORDER = " OVER (PARTITION BY c._key ORDER BY c._order)";
    private static final String IS_FIRST = "ROW_NUMBER()" + IN_ORDER + " = 1";

    String sql() {
        Target target = comparison.target();
        Dialect dialect = target.dialect();
        Map<String, String> values = new LinkedHashMap<>();
        values.put(Changelog.TIMESTAMP, time());
        values.put(Changelog.EVENT_ID, eventId());
        values.put(Changelog.DOCUMENT_NAME, "c._key");
        values.put(Changelog.OPERATION, operation());
        values.put(Changelog.DATA, "s.data");
        values.put(
                Changelog.DOCUMENT_ID,
                comparison.findsGone() ? "COALESCE(c._id, REGEXP_EXTRACT(c._key, '[^/]+$'))" : "c._id");
        if (layout.oldData()) {
            values.put(
                    Changelog.OLD_DATA,
                    "CASE WHEN " + operation() + " IN ('UPDATE', 'DELETE') THEN " + oldData() + " END");
        }
        if (layout.pathParams()) {
            values.put(
                    Changelog.PATH_PARAMS,
                    inheritsPathParams() ? "COALESCE(s.path_params, p.path_params)" : "s.path_params");
        }
        return "INSERT INTO " + dialect.table(target.name())
                + values.keySet().stream().map(dialect::name).collect(joining(", ", " (", ")"))
                + "\nSELECT " + String.join(",\n  ", values.values())
                + "\nFROM " + changes + " AS c LEFT JOIN " + comparison.stagingTable() + " AS s ON s._order = c._order"
                + previousRows();
    }

    /** A document that exists though its newest row is a later DELETE is dated by its read, or it would stay hidden. */
    private String time() {
        Dialect dialect = comparison.target().dialect();
        String written = "s." + dialect.name(Changelog.TIMESTAMP);
        Instant goneAt = comparison.goneAt();
        return "CASE "
                + (goneAt == null
                        ? ""
                        : "WHEN c.kind = 'deleted' THEN " + dialect.time(goneAt, ColumnType.TIMESTAMP) + " ")
                + "WHEN c.old_read_at >= " + written + " THEN s._read_at ELSE " + written + " END";
    }

    private String eventId() {
        Instant goneAt = comparison.goneAt();
        return goneAt == null ? "s.event_id" : "COALESCE(s.event_id, '" + Times.micros(goneAt) + "-' || c._key)";
    }

    /** A listener tells that a document is new, perhaps of several versions. A run has only the table to go by. */
    private String operation() {
        return comparison.live() != null
                ? "CASE WHEN s.operation = 'CREATE' AND NOT c.old_deleted AND " + IS_FIRST
                        + " THEN 'UPDATE' ELSE s.operation END"
                : "CASE WHEN c._deleted THEN 'DELETE' WHEN s.operation = 'UPDATE' AND COALESCE(c.old_deleted, TRUE)"
                        + " THEN 'CREATE' ELSE s.operation END";
    }

    private String oldData() {

        return comparison.live() == null
                ? "p.data"
                : "CASE WHEN " + IS_FIRST + " THEN p.data ELSE LAG(s.data)" + IN_ORDER + " END";
    }

    private boolean inheritsPathParams() {
        return layout.pathParams() && comparison.findsGone();
    }

    private String previousRows() {
        if (!layout.oldData() && !inheritsPathParams()) {
            return "";
        }
        Target target = comparison.target();
        return "\nLEFT JOIN (SELECT " + target.key() + " AS _key" + (layout.oldData() ? ", t.data" : "")
                + (inheritsPathParams() ? ", t.path_params" : "") + " FROM " + target.from() + " AND " + target.key()
                + " IN (SELECT k._key FROM " + changes + " AS k)\nQUALIFY " + target.isNewest()
                + ") AS p ON p._key = c._key";
    }
}
