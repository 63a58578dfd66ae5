package dev.tidemark.internal.table.migration;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.StoredFields;
import dev.tidemark.internal.schema.StoredValues;
import dev.tidemark.internal.table.state.Fingerprint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The objects and arrays that STRING columns hold as JSON text. A run masks them before they become text, and leaves a
 * string that only looks like JSON alone.
 *
 * @param paths the fields whose columns can hold such text
 * @param compact Tidemark wrote every row, so text with spaces between its tokens was a string in the document
 */
record JsonTexts(Set<FieldPath> paths, boolean compact) {

    /** Runs convert values only for a column whose type was chosen for them. Of other columns, nothing tells. */
    static JsonTexts of(StoredTable table, StoredFields fields) {
        Set<List<String>> mapped =
                table.map().entries().stream().map(Schema.Entry::column).collect(toSet());
        Fingerprint filledBy = table.filledBy();
        return new JsonTexts(
                fields.all().entries().stream()
                        .filter(entry -> entry.field().type() == ColumnType.STRING)
                        .filter(entry -> entry.field().fixed() || table.isBackup() || !mapped.contains(entry.column()))
                        .map(Schema.Entry::source)
                        .collect(toSet()),
                filledBy != null && filledBy.adoption() == null);
    }

    JsonTexts only(Predicate<FieldPath> wanted) {
        return new JsonTexts(paths.stream().filter(wanted).collect(toSet()), compact);
    }

    /** With the objects in place of their texts. */
    Value.Struct open(Value.Struct document, StoredValues stored) {
        return paths.isEmpty() ? document : (Value.Struct) open(FieldPath.ROOT, document, stored);
    }

    /**
     * Makes text again of what {@link #open} has read. Text that no mask touches stays as it was written.
     *
     * @param written the document before it was opened
     */
    static Value close(Value masked, Value opened, Value written) {
        if (masked.equals(opened)) {
            return written;
        } else if (written instanceof Value.Text && (masked instanceof Value.Struct || masked instanceof Value.Array)) {
            return new Value.Text(JsonValues.json(masked));
        } else if (masked instanceof Value.Struct after
                && opened instanceof Value.Struct open
                && written instanceof Value.Struct before) {
            Map<String, Value> fields = new LinkedHashMap<>(after.fields());
            fields.replaceAll((name, value) -> close(
                    value,
                    requireNonNull(open.fields().get(name)),
                    requireNonNull(before.fields().get(name))));
            return new Value.Struct(fields);
        } else if (masked instanceof Value.Array after
                && opened instanceof Value.Array open
                && written instanceof Value.Array before) {
            return new Value.Array(IntStream.range(0, after.items().size())
                    .mapToObj(i -> close(
                            after.items().get(i),
                            open.items().get(i),
                            before.items().get(i)))
                    .toList());
        }
        return masked;
    }

    private Value open(FieldPath path, Value value, StoredValues stored) {
        if (value instanceof Value.Struct struct) {
            Map<String, Value> fields = new LinkedHashMap<>(struct.fields());
            fields.replaceAll((name, field) -> open(path.child(name), field, stored));
            return new Value.Struct(fields);
        } else if (value instanceof Value.Array array) {
            return new Value.Array(
                    array.items().stream().map(item -> open(path, item, stored)).toList());
        } else if (value instanceof Value.Text text && paths.contains(path) && mayBeAnObject(text.value())) {
            try {
                return stored.json(text.value());
            } catch (IllegalArgumentException notJson) {
                return value;
            }
        }
        return value;
    }

    private boolean mayBeAnObject(String text) {
        String start = text.stripLeading();
        return (start.startsWith("{") || start.startsWith("[")) && !(compact && isSpaced(text));
    }

    private static boolean isSpaced(String json) {
        boolean quoted = false;
        boolean escaped = false;
        for (int i = 0; i < json.length(); i++) {
            char next = json.charAt(i);
            if (!quoted && Character.isWhitespace(next)) {
                return true;
            }
            quoted ^= next == '"' && !escaped;
            escaped = next == '\\' && !escaped;
        }
        return false;
    }
}
