package dev.tidemark.internal.schema;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Fields;
import dev.tidemark.internal.document.ScannedFields;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.CellNode.Index;
import dev.tidemark.internal.support.Phrase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The part of an {@link Encoder} that puts a document's fields into their columns or {@code _extra}. */
final class CellWriter {
    private static final Phrase EXTRA = JsonLine.name(OwnColumns.EXTRA);

    private record Extra(String place, String field, Value value, Misfit misfit) {}

    private final boolean multiValued;
    private final @Nullable Predicate<FieldPath> mayAdd;
    private final Findings findings;
    private final JsonLine out;
    private final CellCopier copier;
    private final CellNode root;

    /** Lines may have to be read back by a {@link Decoder}. */
    private final boolean reversible;

    private final List<Extra> extras = new ArrayList<>();
    private boolean waits;

    CellWriter(
            Schema schema,
            boolean multiValued,
            @Nullable Predicate<FieldPath> mayAdd,
            Findings findings,
            JsonLine out) {
        this.multiValued = multiValued;
        this.mayAdd = mayAdd;
        this.findings = findings;
        this.out = out;
        this.root = new CellNode(
                FieldPath.ROOT,
                new Field("", "", ColumnType.RECORD, false, false, 0, schema.fields()),
                mayAdd == null,
                findings.unknown());
        this.copier = new CellCopier(this, out);
        this.reversible = mayAdd != null && root.field.hasProvisional();
    }

    /** @return false if the row has to wait until the schema is settled */
    boolean write(Fields document) {
        extras.clear();
        waits = false;
        if (document instanceof ScannedFields scanned) {
            copier.copyFields(root, scanned, scanned.root(), null);
        } else {
            writeFields(root, document.tree(), null);
        }
        if (waits || (reversible && !extras.isEmpty())) {
            return false;
        } else if (!extras.isEmpty()) {
            out.copy(EXTRA);
            out.open('{');
            for (Extra extra : extras) {
                out.text(extra.place);
                out.append(':');
                out.value(extra.value);
                findings.add(extra.field, extra.misfit);
            }
            out.append('}');
        }
        return true;
    }

    private void writeFields(CellNode parent, Value.Struct object, @Nullable Index index) {
        Map<String, Value> unknown = null;
        for (Map.Entry<String, Value> entry : object.fields().entrySet()) {
            if (!writeField(parent, entry.getKey(), entry.getValue(), index)) {
                unknown = unknown == null ? new HashMap<>() : unknown;
                unknown.put(entry.getKey(), entry.getValue());
            }
        }
        if (unknown != null) {
            noteUnknown(parent, unknown);
        }
    }

    /** @return false for a field that has no column and may yet get one */
    boolean writeField(CellNode parent, String name, Value value, @Nullable Index index) {
        CellNode node = parent.child(name);
        boolean takesAnything = node != null && node.field.type() == ColumnType.JSON;
        if (takesAnything ? value instanceof Value.Null : value.isEmpty()) {
            return true;
        }
        if (node == null) {
            FieldPath path = parent.path.child(name);
            if (parent.provisional || (mayAdd != null && mayAdd.test(path))) {
                return false;
            }
            extras.add(new Extra(place(path, index), path.toString(), value, Misfit.withoutColumn(1)));
        } else if (node.provisional) {
            writeProvisional(node, value, index);
        } else if (!writeValue(node, value, index) && !(multiValued && writeCoerced(node, value, index))) {
            extras.add(new Extra(place(node.path, index), node.path.toString(), value, Misfit.of(node.field, value)));
        }
        return true;
    }

    /** Takes all such fields of one object at once. */
    void noteUnknown(CellNode parent, Map<String, Value> fields) {
        waits = true;
        Value.Struct unknown = new Value.Struct(fields);
        Shape shape = parent.shape();
        if (shape != null && parent.provisional) {
            findings.unknown().addFields(shape, unknown, parent.path.segments().size());
        } else if (shape != null) {
            findings.unknown().addObject(shape, unknown, parent.path.segments().size());
        }
    }

    private void writeProvisional(CellNode node, Value value, @Nullable Index index) {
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
    private boolean writeCoerced(CellNode node, Value value, @Nullable Index index) {
        Coercion coercion = Coercion.of(node.field, value);
        return (coercion.value() == null || writeValue(node, coercion.value(), index)) && !coercion.lossy();
    }

    /** All of an array or none of it, so that positions are never lost. */
    private boolean writeValue(CellNode node, Value value, @Nullable Index index) {
        if (!node.field.repeated()) {
            Value cell = cell(node, value);
            if (cell != null) {
                out.copy(node.name);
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
        out.copy(node.name);
        out.open('[');
        for (int i = 0; i < cells.size(); i++) {
            writeCell(node, cells.get(i), node.index(index, i));
        }
        out.append(']');
        return true;
    }

    private @Nullable Value cell(CellNode node, Value value) {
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

    private void writeCell(CellNode node, Value cell, @Nullable Index index) {
        if (node.field.type() == ColumnType.RECORD) {
            out.open('{');
            writeFields(node, (Value.Struct) cell, index);
            out.append('}');
        } else {
            out.value(cell);
        }
    }

    /** Such as {@code items[1].price}. */
    private static String place(FieldPath path, @Nullable Index innermost) {
        String[] parts = path.segments().stream().map(FieldPath::quote).toArray(String[]::new);
        for (Index index = innermost; index != null; index = index.outer()) {
            parts[index.depth() - 1] += "[" + index.index() + "]";
        }
        return String.join(".", parts);
    }
}
