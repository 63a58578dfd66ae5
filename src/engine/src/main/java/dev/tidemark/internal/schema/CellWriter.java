package dev.tidemark.internal.schema;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The part of an {@link Encoder} that puts a document's fields into their columns or {@code _extra}. */
final class CellWriter {
    /** A field with its name already in bytes, and its own fields by name. */
    private final class Node {
        final Field field;
        final FieldPath path;
        final SerializedString name;
        final Map<String, Node> children = new HashMap<>();
        final boolean provisional;

        @Nullable
        Shape shape;

        Node(FieldPath path, Field field) {
            this.field = field;
            this.path = path;
            this.name = new SerializedString(field.name());
            this.provisional = field.provisional() && mayAdd != null;
            field.fields().forEach(inner -> children.put(inner.source(), new Node(path.child(inner.source()), inner)));
        }

        /** Made at the first value, so that a field which no document has stays out of the findings. */
        @Nullable
        Shape shape() {
            if (shape == null) {
                shape = findings.unknown().at(path);
            }
            return shape;
        }
    }

    private record Extra(String place, String field, Value value, Misfit misfit) {}

    /** An array index on the way to a value, for naming it in {@code _extra}. */
    private record Index(@Nullable Index outer, int depth, int index) {}

    private final boolean multiValued;
    private final @Nullable Predicate<FieldPath> mayAdd;
    private final Findings findings;
    private final JsonGenerator out;
    private final Node root;

    /** Lines may have to be read back by a {@link Decoder}. */
    private final boolean reversible;

    private final List<Extra> extras = new ArrayList<>();
    private boolean waits;

    CellWriter(
            Schema schema,
            boolean multiValued,
            @Nullable Predicate<FieldPath> mayAdd,
            Findings findings,
            JsonGenerator out) {
        this.multiValued = multiValued;
        this.mayAdd = mayAdd;
        this.findings = findings;
        this.out = out;
        this.root = new Node(FieldPath.ROOT, new Field("", "", ColumnType.RECORD, false, false, 0, schema.fields()));
        this.reversible = mayAdd != null && root.field.hasProvisional();
    }

    /** @return false if the row has to wait until the schema is settled */
    boolean write(Value.Struct document) throws IOException {
        extras.clear();
        waits = false;
        writeFields(root, document, null);
        if (waits || (reversible && !extras.isEmpty())) {
            return false;
        } else if (!extras.isEmpty()) {
            out.writeObjectFieldStart(OwnColumns.EXTRA);
            for (Extra extra : extras) {
                out.writeFieldName(extra.place);
                JsonValues.write(extra.value, out);
                findings.add(extra.field, extra.misfit);
            }
            out.writeEndObject();
        }
        return true;
    }

    private void writeFields(Node parent, Value.Struct object, @Nullable Index index) throws IOException {
        Map<String, Value> unknown = null;
        for (Map.Entry<String, Value> entry : object.fields().entrySet()) {
            Node node = parent.children.get(entry.getKey());
            Value value = entry.getValue();
            boolean takesAnything = node != null && node.field.type() == ColumnType.JSON;
            if (takesAnything ? value instanceof Value.Null : value.isEmpty()) {
                continue;
            }
            if (node == null) {
                FieldPath path = parent.path.child(entry.getKey());
                if (parent.provisional || (mayAdd != null && mayAdd.test(path))) {
                    unknown = unknown == null ? new HashMap<>() : unknown;
                    unknown.put(entry.getKey(), value);
                } else {
                    extras.add(new Extra(place(path, index), path.toString(), value, Misfit.withoutColumn(1)));
                }
            } else if (node.provisional) {
                writeProvisional(node, value, index);
            } else if (!writeValue(node, value, index) && !(multiValued && writeCoerced(node, value, index))) {
                extras.add(
                        new Extra(place(node.path, index), node.path.toString(), value, Misfit.of(node.field, value)));
            }
        }
        if (unknown != null) {
            noteUnknown(parent, new Value.Struct(unknown));
        }
    }

    private void noteUnknown(Node parent, Value.Struct unknown) {
        waits = true;
        Shape shape = parent.shape();
        if (shape != null && parent.provisional) {
            findings.unknown().addFields(shape, unknown, parent.path.segments().size());
        } else if (shape != null) {
            findings.unknown().addObject(shape, unknown, parent.path.segments().size());
        }
    }

    private void writeProvisional(Node node, Value value, @Nullable Index index) throws IOException {
        // A single value would come back from a repeated column as an array, which only an index takes for the same.
        boolean written = (multiValued || !node.field.repeated() || value instanceof Value.Array)
                && writeValue(node, value, index);
        waits |= !written;
        Shape shape = node.shape();
        if (shape == null || (node.field.type() == ColumnType.JSON && value.isEmpty())) {
            return;
        } else if (written && node.field.type() == ColumnType.RECORD) {
            shape.addRecords(value);
        } else {
            findings.unknown().addValue(shape, value, node.path.segments().size());
        }
    }

    /** @return whether the column then holds all that the value says */
    private boolean writeCoerced(Node node, Value value, @Nullable Index index) throws IOException {
        Coercion coercion = Coercion.of(node.field, value);
        return (coercion.value() == null || writeValue(node, coercion.value(), index)) && !coercion.lossy();
    }

    /** All of an array or none of it, so that positions are never lost. */
    private boolean writeValue(Node node, Value value, @Nullable Index index) throws IOException {
        if (!node.field.repeated()) {
            Value cell = cell(node, value);
            if (cell != null) {
                out.writeFieldName(node.name);
                writeCell(node, cell, index);
            }
            return cell != null;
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
        Field field = node.field;
        if (field.type() == ColumnType.RECORD) {
            return value instanceof Value.Struct ? value : null;
        }
        Value cell = Cells.convert(field, value);
        if (field.type() == ColumnType.INT64 && mayAdd != null && !field.fixed()) {
            if (Cells.isBig(value)) {
                findings.big().add(node.path);
            } else if (cell == null && value instanceof Value.Real && !node.provisional) {
                findings.fractions().add(node.path);
                waits = true;
                return value;
            }
        } else if (multiValued
                && field.type() == ColumnType.TIMESTAMP
                && field.timeUnit() == 0
                && TimeCells.looksLikeSeconds(value)) {
            findings.seconds().add(node.path);
        }
        return node.provisional && !Decoder.restores(field, value) ? null : cell;
    }

    private void writeCell(Node node, Value cell, @Nullable Index index) throws IOException {
        if (node.field.type() == ColumnType.RECORD) {
            out.writeStartObject();
            writeFields(node, (Value.Struct) cell, index);
            out.writeEndObject();
        } else {
            JsonValues.write(cell, out);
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
}
