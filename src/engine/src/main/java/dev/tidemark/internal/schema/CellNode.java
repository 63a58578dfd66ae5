package dev.tidemark.internal.schema;

import dev.tidemark.internal.document.FieldPath;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A field as one encoder uses it: with its name already in bytes, and its own fields by name. */
final class CellNode {
    /** An array index on the way to a value, for naming it in {@code _extra}. */
    record Index(@Nullable Index outer, int depth, int index) {}

    final Field field;
    final FieldPath path;
    final byte[] name;
    final Map<String, CellNode> children = new HashMap<>();
    final boolean provisional;

    private final Shape shapes;
    private @Nullable Shape shape;

    /**
     * @param settled no type can change any more
     * @param shapes the root of what the encoder has seen
     */
    CellNode(FieldPath path, Field field, boolean settled, Shape shapes) {
        this.field = field;
        this.path = path;
        this.name = JsonLine.name(field.name());
        this.provisional = field.provisional() && !settled;
        this.shapes = shapes;
        for (Field inner : field.fields()) {
            children.put(inner.source().intern(), new CellNode(path.child(inner.source()), inner, settled, shapes));
        }
    }

    /** Made at the first value, so that a field which no document has stays out of the findings. */
    @Nullable
    Shape shape() {
        if (shape == null) {
            shape = shapes.at(path);
        }
        return shape;
    }

    Index index(@Nullable Index outer, int index) {
        return new Index(outer, path.segments().size(), index);
    }
}
