package dev.tidemark.internal.schema;

import dev.tidemark.internal.document.FieldName;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.support.Phrase;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A field as one encoder uses it: with its name already in bytes, and its own fields by name. */
final class CellNode {
    /** An array index on the way to a value, for naming it in {@code _extra}. */
    record Index(@Nullable Index outer, int depth, int index) {}

    final Field field;
    final FieldPath path;
    final Phrase name;
    final boolean provisional;

    private final String source;
    private final Map<String, CellNode> children = new HashMap<>();
    private final Shape shapes;
    private @Nullable Shape shape;

    /** What came first within it and what came after it, the last time. Most documents keep to that order. */
    private @Nullable CellNode opener;

    private @Nullable CellNode follower;

    /**
     * @param settled no type can change any more
     * @param shapes the root of what the encoder has seen
     */
    CellNode(FieldPath path, Field field, boolean settled, Shape shapes) {
        this.field = field;
        this.path = path;
        this.source = field.source().intern();
        this.name = JsonLine.name(field.name());
        this.provisional = field.provisional() && !settled;
        this.shapes = shapes;
        for (Field inner : field.fields()) {
            children.put(inner.source().intern(), new CellNode(path.child(inner.source()), inner, settled, shapes));
        }
    }

    @Nullable
    CellNode child(String name) {
        return children.get(name);
    }

    /** @param previous the child that the document had before this one, if any */
    @SuppressWarnings("ReferenceEquality") // Both names are interned.
    @Nullable
    CellNode child(FieldName name, @Nullable CellNode previous) {
        CellNode expected = previous == null ? opener : previous.follower;
        return expected != null && expected.source == name.text() ? expected : unexpected(name, previous);
    }

    private @Nullable CellNode unexpected(FieldName name, @Nullable CellNode previous) {
        CellNode child = child(name.text());
        if (previous == null) {
            opener = child;
        } else {
            previous.follower = child;
        }
        return child;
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
