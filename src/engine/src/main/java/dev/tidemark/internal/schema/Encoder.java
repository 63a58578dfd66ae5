package dev.tidemark.internal.schema;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.settings.FieldRules;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes rows as the lines that a load job takes. Each thread needs its own. */
public final class Encoder {
    private static final SerializedString KEY = new SerializedString(OwnColumns.KEY);
    private static final SerializedString ID = new SerializedString(OwnColumns.ID);
    private static final SerializedString VERSION = new SerializedString(OwnColumns.VERSION);
    private static final SerializedString CURSOR = new SerializedString(OwnColumns.CURSOR);
    private static final SerializedString READ_AT = new SerializedString(OwnColumns.READ_AT);
    private static final SerializedString DELETED = new SerializedString(OwnColumns.DELETED);
    private static final SerializedString ORDER = new SerializedString(OwnColumns.ORDER);

    /** A field with its name already in bytes, and its own fields by name. */
    private record Node(Field field, FieldPath path, SerializedString name, Map<String, Node> children) {}

    private record Extra(String place, String field, Value value, String override) {}

    /** An array index on the way to a value, for naming it in {@code _extra}. */
    private record Index(@Nullable Index outer, int depth, int index) {}

    private final Map<String, Node> nodes;
    private final boolean timeCursor;
    private final boolean multiValued;
    private final @Nullable Predicate<FieldPath> mayAdd;
    private final Findings findings = Findings.none();
    private final List<Extra> extras = new ArrayList<>();
    private final LineBuffer line = new LineBuffer();
    private final JsonGenerator out;
    private boolean needsColumns;
    private Instant lastReadAt = Instant.EPOCH;
    private SerializedString lastReadAtText = new SerializedString(Times.format(Instant.EPOCH));

    /** @param mayAdd which unknown fields may yet get a column; null once the schema is settled and nothing can change */
    public Encoder(Schema schema, @Nullable Cursor cursor, boolean multiValued, @Nullable Predicate<FieldPath> mayAdd) {
        this.nodes = nodes(FieldPath.ROOT, schema.fields());
        this.timeCursor = OwnColumns.cursorType(cursor) == ColumnType.TIMESTAMP;
        this.multiValued = multiValued;
        this.mayAdd = mayAdd;
        try {
            out = JsonValues.FACTORY.createGenerator(line).setRootValueSeparator(null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Findings findings() {
        return findings;
    }

    /**
     * @return the line with its line break, valid until the next call; or null when the row needs a new or wider column,
     *     which the findings then name
     */
    public @Nullable ByteArrayOutputStream encode(Row row) {
        line.reset();
        extras.clear();
        needsColumns = false;
        try {
            out.writeStartObject();
            writeOwnColumns(row);
            writeFields(nodes, FieldPath.ROOT, row.fields(), null);
            writeExtras();
            out.writeEndObject();
            out.writeRaw('\n');
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        LineBuffer encoded = line.take();
        if (needsColumns) {
            return null;
        }
        extras.forEach(extra -> findings.add(extra.field, new Findings.Misfit(1, extra.override)));
        return encoded;
    }

    private void writeOwnColumns(Row row) throws IOException {
        out.writeFieldName(KEY);
        out.writeString(row.key());
        out.writeFieldName(ID);
        out.writeString(row.id());
        out.writeFieldName(VERSION);
        JsonValues.write(Cells.integer(row.version()), out);
        Long cursor = row.cursor();
        if (cursor != null) {
            out.writeFieldName(CURSOR);
            JsonValues.write(
                    timeCursor ? new Value.Text(Times.format(Times.ofMicros(cursor))) : Cells.integer(cursor), out);
        }
        if (!row.readAt().equals(lastReadAt)) {
            lastReadAt = row.readAt();
            lastReadAtText = new SerializedString(Times.format(lastReadAt));
        }
        out.writeFieldName(READ_AT);
        out.writeString(lastReadAtText);
        out.writeFieldName(DELETED);
        out.writeBoolean(row.deleted());
        out.writeFieldName(ORDER);
        out.writeNumber(row.order());
    }

    private void writeFields(Map<String, Node> known, FieldPath parent, Value.Struct object, @Nullable Index index)
            throws IOException {
        Map<String, Value> unknown = null;
        for (Map.Entry<String, Value> entry : object.fields().entrySet()) {
            Node node = known.get(entry.getKey());
            Value value = entry.getValue();
            boolean takesAnything = node != null && node.field.type() == ColumnType.JSON;
            if (takesAnything ? value instanceof Value.Null : value.isEmpty()) {
                continue;
            }
            if (node == null) {
                FieldPath path = parent.child(entry.getKey());
                if (mayAdd != null && mayAdd.test(path)) {
                    unknown = unknown == null ? new HashMap<>() : unknown;
                    unknown.put(entry.getKey(), value);
                } else {
                    extras.add(new Extra(place(path, index), path.toString(), value, ""));
                }
            } else if (!(node.field.repeated() ? writeArray(node, value, index) : writeSingle(node, value, index))) {
                extras.add(
                        new Extra(place(node.path, index), node.path.toString(), value, override(node.field, value)));
            }
        }
        if (unknown != null) {
            needsColumns = true;
            findings.unknown().add(parent, new Value.Struct(unknown));
        }
    }

    private boolean writeSingle(Node node, Value value, @Nullable Index index) throws IOException {
        Value cell = cell(node, value);
        if (cell != null) {
            out.writeFieldName(node.name);
            writeCell(node, cell, index);
        }
        return cell != null;
    }

    /** All of the array or none of it, so that positions are never lost. */
    private boolean writeArray(Node node, Value value, @Nullable Index index) throws IOException {
        if (!(value instanceof Value.Array || multiValued || node.field.fixed())) {
            return false;
        }
        List<Value> items = value instanceof Value.Array array ? array.items() : List.of(value);
        List<Value> cells = new ArrayList<>(items.size());
        for (Value item : items) {
            Value cell = item instanceof Value.Null ? null : cell(node, item);
            if (cell == null) {
                return false;
            }
            cells.add(cell);
        }
        out.writeFieldName(node.name);
        out.writeStartArray();
        for (int i = 0; i < cells.size(); i++) {
            writeCell(node, cells.get(i), new Index(index, node.path.segments().size(), i));
        }
        out.writeEndArray();
        return true;
    }

    private @Nullable Value cell(Node node, Value value) {
        ColumnType type = node.field.type();
        if (type == ColumnType.RECORD) {
            return value instanceof Value.Struct ? value : null;
        }
        Value cell = Cells.convert(node.field, value);
        if (type == ColumnType.INT64 && mayAdd != null && !node.field.fixed()) {
            if (Cells.isBig(value)) {
                findings.big().add(node.path);
            } else if (cell == null && value instanceof Value.Real) {
                findings.fractions().add(node.path);
                needsColumns = true;
                return value;
            }
        }
        return cell;
    }

    private void writeCell(Node node, Value cell, @Nullable Index index) throws IOException {
        if (node.field.type() == ColumnType.RECORD) {
            out.writeStartObject();
            writeFields(node.children, node.path, (Value.Struct) cell, index);
            out.writeEndObject();
        } else {
            JsonValues.write(cell, out);
        }
    }

    private void writeExtras() throws IOException {
        if (!extras.isEmpty()) {
            out.writeObjectFieldStart(OwnColumns.EXTRA);
            for (Extra extra : extras) {
                out.writeFieldName(extra.place);
                JsonValues.write(extra.value, out);
            }
            out.writeEndObject();
        }
    }

    /** Such as {@code items[1].price}. */
    private static String place(FieldPath path, @Nullable Index innermost) {
        String[] parts = path.segments().stream().map(FieldPath::quote).toArray(String[]::new);
        for (Index index = innermost; index != null; index = index.outer) {
            parts[index.depth - 1] += "[" + index.index + "]";
        }
        return String.join(".", parts);
    }

    private static String override(Field field, Value value) {
        List<Value> items = value instanceof Value.Array array ? array.items() : List.of(value);
        if (items.stream().allMatch(item -> Cells.naturalType(item) == field.type())
                && field.repeated() != value instanceof Value.Array) {
            return new FieldRules.TypeOverride(field.type(), true).toString();
        } else if (field.type() == ColumnType.INT64
                && items.stream().allMatch(item -> item instanceof Value.Int || item instanceof Value.Real)) {
            return new FieldRules.TypeOverride(ColumnType.FLOAT64, field.repeated() || value instanceof Value.Array)
                    .toString();
        }
        boolean scalars = !field.repeated()
                && field.type() != ColumnType.RECORD
                && !(value instanceof Value.Array || value instanceof Value.Struct);
        return (scalars ? ColumnType.STRING : ColumnType.JSON).name();
    }

    private static Map<String, Node> nodes(FieldPath parent, List<Field> fields) {
        Map<String, Node> nodes = new HashMap<>();
        for (Field field : fields) {
            FieldPath path = parent.child(field.source());
            nodes.put(
                    field.source(),
                    new Node(field, path, new SerializedString(field.name()), nodes(path, field.fields())));
        }
        return nodes;
    }
}
