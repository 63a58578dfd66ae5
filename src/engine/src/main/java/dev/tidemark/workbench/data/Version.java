package dev.tidemark.workbench.data;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.workbench.operations.QueryResult;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One stored state of a document.
 *
 * @param time when it was read; null in rows that another tool wrote
 * @param row the table's columns
 * @param changes against the version before; empty for the first, and for a delete
 */
public record Version(
        String key, @Nullable Instant time, Event event, Map<String, @Nullable Object> row, List<Change> changes) {
    static final String KEY = "_tidemark_key";
    static final String TIME = "_tidemark_time";
    static final String DELETED = "_tidemark_deleted";

    public enum Event {
        /** The oldest that was found. */
        FIRST,
        CHANGED,
        DELETED,
        RESTORED
    }

    /** A side is null where the field has no value. */
    public record Change(
            String field, @Nullable String before, @Nullable String after) {}

    /** @param result the answer to a {@link Question.Versions} */
    public static List<Version> of(QueryResult result) {
        List<Version> versions = new ArrayList<>();
        Version before = null;
        for (List<@Nullable Object> values : Lists.reverse(result.rows())) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            for (int i = 0; i < values.size(); i++) {
                row.put(result.columns().get(i), values.get(i));
            }
            String key = String.valueOf(row.remove(KEY));
            Instant time = (Instant) row.remove(TIME);
            boolean deleted = Objects.equals(row.remove(DELETED), true);
            if (deleted) {
                before = new Version(key, time, Event.DELETED, row, List.of());
            } else if (before == null || !before.key.equals(key)) {
                before = new Version(key, time, Event.FIRST, row, List.of());
            } else {
                before = new Version(
                        key,
                        time,
                        before.event == Event.DELETED ? Event.RESTORED : Event.CHANGED,
                        row,
                        changes(before.row, row));
            }
            versions.add(before);
        }
        return Lists.reverse(versions);
    }

    private static List<Change> changes(Map<String, @Nullable Object> older, Map<String, @Nullable Object> newer) {
        Map<String, String> before = leaves(older);
        Map<String, String> after = leaves(newer);
        return Sets.union(after.keySet(), before.keySet()).stream()
                .filter(field -> !Objects.equals(before.get(field), after.get(field)))
                .map(field -> new Change(field, before.get(field), after.get(field)))
                .toList();
    }

    /** The document's own values by path. A changelog has them as JSON, and {@code _extra} has those that fit no column. */
    private static Map<String, String> leaves(Map<String, @Nullable Object> row) {
        Map<String, String> leaves = new LinkedHashMap<>();
        boolean changelog = !row.containsKey(OwnColumns.KEY) && row.keySet().containsAll(Changelog.REQUIRED);
        row.forEach((column, value) -> {
            if (column.equals(changelog ? Changelog.DATA : OwnColumns.EXTRA)) {
                collect("", value == null ? Value.NULL : JsonValues.parse(value.toString()), leaves);
            } else if (!changelog && !OwnColumns.contains(column)) {
                collect(column, value(value), leaves);
            }
        });
        return leaves;
    }

    private static void collect(String path, Value value, Map<String, String> leaves) {
        if (value instanceof Value.Struct struct) {
            struct.fields().forEach((name, inner) -> collect(path.isEmpty() ? name : path + "." + name, inner, leaves));
        } else if (!value.isEmpty()) {
            leaves.put(path, JsonValues.text(value));
        }
    }

    private static Value value(@Nullable Object cell) {
        if (cell instanceof Map<?, ?> record) {
            Map<String, Value> fields = new LinkedHashMap<>();
            record.forEach((name, inner) -> fields.put(String.valueOf(name), value(inner)));
            return new Value.Struct(fields);
        } else if (cell instanceof List<?> items) {
            return new Value.Array(items.stream().map(Version::value).toList());
        } else if (cell instanceof Number || cell instanceof Boolean) {
            return JsonValues.parse(cell.toString());
        }
        return cell == null ? Value.NULL : new Value.Text(cell.toString());
    }
}
