package dev.tidemark.internal.schema;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.ScannedFields;
import dev.tidemark.internal.document.ScannedValue;
import dev.tidemark.internal.document.ScannedValue.Kind;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.CellNode.Index;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Copies the bytes of those fields of a scanned document that fit their columns as they are written. Every other field is
 * built and handed to the {@link CellWriter}, which alone converts, coerces and sets aside.
 */
final class CellCopier {
    private final CellWriter writer;
    private final JsonLine out;

    CellCopier(CellWriter writer, JsonLine out) {
        this.writer = writer;
        this.out = out;
    }

    void copyFields(CellNode parent, ScannedFields document, ScannedValue object, @Nullable Index index) {
        Map<String, Value> unknown = null;
        CellNode node = null;
        for (ScannedValue value = object.first(); value != null; value = value.next()) {
            node = parent.child(value.name(), node);
            if (node != null && fits(node.field, value)) {
                copyField(node, document, value, index);
                continue;
            }
            String name = value.name().text();
            Value built = document.build(value);
            if (!writer.writeField(parent, name, built, index)) {
                unknown = unknown == null ? new HashMap<>() : unknown;
                unknown.put(name, built);
            }
        }
        if (unknown != null) {
            writer.noteUnknown(parent, unknown);
        }
    }

    private void copyField(CellNode node, ScannedFields document, ScannedValue value, @Nullable Index index) {
        out.copy(node.name);
        int count = 0;
        if (node.field.repeated()) {
            out.open('[');
            for (ScannedValue item = value.first(); item != null; item = item.next()) {
                copyCell(node, document, item, node.index(index, count++));
            }
            out.append(']');
        } else {
            copyCell(node, document, value, index);
            count++;
        }
        Shape shape = node.provisional ? node.shape() : null;
        if (shape != null) {
            shape.counts.add(ValueKind.setOf(document, value), 1);
            shape.objects += node.field.type() == ColumnType.RECORD ? count : 0;
        }
    }

    private void copyCell(CellNode node, ScannedFields document, ScannedValue cell, @Nullable Index index) {
        if (cell.kind() == Kind.OBJECT) {
            out.open('{');
            copyFields(node, document, cell, index);
            out.append('}');
        } else {
            out.copy(document.bytes(), cell.start(), cell.length());
        }
    }

    private static boolean fits(Field field, ScannedValue value) {
        if (!field.repeated()) {
            return takes(field, value.kind()) && !value.isEmpty();
        } else if (value.kind() != Kind.ARRAY || value.isEmpty()) {
            return false;
        }
        ScannedValue item = value.first();
        while (item != null && takes(field, item.kind())) {
            item = item.next();
        }
        return item == null;
    }

    private static boolean takes(Field field, Kind kind) {
        ColumnType type = field.type();
        return switch (kind) {
            case TEXT -> type == ColumnType.STRING;
            case INTEGER -> type == ColumnType.INT64 || type == ColumnType.FLOAT64;
            case FRACTION -> type == ColumnType.FLOAT64;
            case BOOL -> type == ColumnType.BOOL;
            case TIME -> type == ColumnType.TIMESTAMP && field.timeUnit() == 0;
            case OBJECT -> type == ColumnType.RECORD;
            case ARRAY, BUILT -> false;
        };
    }
}
