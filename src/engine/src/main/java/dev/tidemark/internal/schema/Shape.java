package dev.tidemark.internal.schema;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Value;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the values of one field look like. Shapes merge, stay bounded in size, and are stored in manifests. */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public final class Shape {
    /** Levels of columns, the innermost value included. */
    static final int DEPTH_LIMIT = 15;

    /** Three times what a table holds, so that only maps keyed by data come near it. */
    private static final int MOST_NODES = 30_000;

    private static final int MOST_NESTED_NAMES = 3_000;

    @JsonProperty
    final KindCounts counts = new KindCounts();

    @JsonProperty
    final SortedMap<String, Shape> fields = new TreeMap<>();

    @JsonProperty
    long objects;

    /** There were more names than were kept. */
    @JsonProperty
    boolean overflow;

    /** Below a root, which alone keeps count. */
    private int nodes;

    Shape() {}

    /** Format 1 stored no counts, only how many values there were and all the types and traits among them. */
    @JsonCreator
    static Shape stored(
            @JsonProperty("counts") @Nullable KindCounts counts,
            @JsonProperty("kinds") @Nullable Set<ColumnType> kinds,
            @JsonProperty("traits") @Nullable Set<String> traits,
            @JsonProperty("values") long values) {
        Shape shape = new Shape();
        if (counts != null) {
            shape.counts.addAll(counts);
        } else if (traits != null) {
            shape.overflow = traits.contains("OVERFLOW");
            shape.counts.add(formatOneKinds(kinds == null ? Set.of() : kinds, traits), values);
        }
        return shape;
    }

    public static Shape of(List<Row> rows) {
        Shape root = new Shape();
        rows.forEach(row -> root.addObject(root, row.fields(), 0));
        return root;
    }

    public void merge(Shape other) {
        merge(this, other);
    }

    /** The shape of the field at the path below this root. Null if there is no room left for it. */
    @Nullable
    Shape at(FieldPath path) {
        Shape node = this;
        for (String name : path.segments()) {
            node = node == null ? null : child(node, name);
        }
        return node;
    }

    /** Notes a value of a field below this root, and all that is within it. */
    void addValue(Shape node, Value value, int depth) {
        node.counts.add(ValueKind.setOf(value), 1);
        addObjects(node, value, depth);
    }

    /** Notes a value of objects whose fields are noted one by one. */
    void addRecords(Value value) {
        counts.add(ValueKind.setOf(value), 1);
        objects += value instanceof Value.Array array ? array.items().size() : 1;
    }

    /** Notes these fields of an object below this root, and not the object. */
    void addFields(Shape node, Value.Struct object, int depth) {
        object.fields().forEach((name, value) -> {
            Shape child = value.isEmpty() ? null : child(node, name);
            if (child != null) {
                addValue(child, value, depth + 1);
            }
        });
    }

    void addObject(Shape node, Value.Struct object, int depth) {
        node.objects++;
        addFields(node, object, depth);
    }

    private void addObjects(Shape node, Value value, int depth) {
        if (value instanceof Value.Struct object && depth < DEPTH_LIMIT) {
            addObject(node, object, depth);
        } else if (value instanceof Value.Array array) {
            for (Value item : array.items()) {
                addObjects(node, item, depth);
            }
        }
    }

    private void merge(Shape into, Shape from) {
        into.counts.addAll(from.counts);
        into.objects += from.objects;
        into.overflow |= from.overflow;
        from.fields.forEach((name, shape) -> {
            Shape child = child(into, name);
            if (child != null) {
                merge(child, shape);
            }
        });
    }

    private @Nullable Shape child(Shape parent, String name) {
        Shape child = parent.fields.get(name);
        if (child != null) {
            return child;
        } else if (nodes >= MOST_NODES || (parent != this && parent.fields.size() >= MOST_NESTED_NAMES)) {
            parent.overflow = true;
            return null;
        }
        nodes++;
        return parent.fields.computeIfAbsent(name, unused -> new Shape());
    }

    private static int formatOneKinds(Set<ColumnType> types, Set<String> traits) {
        int set = (traits.contains("ARRAY") ? ValueKind.ARRAY.bit() : 0)
                | (traits.contains("IRREGULAR") ? ValueKind.IRREGULAR.bit() : 0)
                | (traits.contains("BIG") ? ValueKind.BIG_INTEGER.bit() : 0);
        for (ColumnType type : types) {
            ValueKind kind =
                    switch (type) {
                        case STRING -> ValueKind.TEXT;
                        case INT64 -> ValueKind.INTEGER;
                        case FLOAT64 -> ValueKind.FRACTION;
                        case TIMESTAMP -> ValueKind.TIME;
                        case GEOGRAPHY -> ValueKind.POINT;
                        case RECORD -> ValueKind.OBJECT;
                        case JSON -> ValueKind.HUGE_NUMBER;
                        default -> ValueKind.valueOf(type.name());
                    };
            set |= kind.bit();
        }
        return set;
    }
}
