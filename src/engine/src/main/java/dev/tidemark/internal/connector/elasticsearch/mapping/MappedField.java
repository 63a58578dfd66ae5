package dev.tidemark.internal.connector.elasticsearch.mapping;

import dev.tidemark.internal.document.FieldPath;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.BiConsumer;

/**
 * A node of a mapping.
 *
 * @param format how a date is written
 * @param stored whether documents can be expected to hold it, which an alias or a target of {@code copy_to} is not
 */
record MappedField(FieldKind kind, DateFormat format, boolean stored, Map<String, MappedField> children) {
    static final MappedField UNMAPPED = new MappedField(FieldKind.OBJECT, DateFormat.UNKNOWN, false, Map.of());

    static MappedField leaf(FieldKind kind, DateFormat format, boolean stored) {
        return new MappedField(kind, format, stored, Map.of());
    }

    /**
     * Nests leaves by their dotted names. With {@code subobjects: false} both {@code a} and {@code a.b} can be leaves;
     * the second then keeps its dot.
     */
    static MappedField tree(SortedMap<String, MappedField> leaves) {
        MappedField root = object();
        leaves.forEach((path, leaf) -> {
            MappedField parent = root;
            String name = path;
            for (int dot = firstDot(name); dot > 0; dot = firstDot(name)) {
                MappedField child = parent.children.computeIfAbsent(name.substring(0, dot), unused -> object());
                if (child.kind != FieldKind.OBJECT) {
                    break;
                }
                parent = child;
                name = name.substring(dot + 1);
            }
            parent.children.put(name, leaf);
        });
        return root;
    }

    /** Where a dotted name divides, or -1 if it has no dot or an empty part. */
    static int firstDot(String name) {
        int dot = name.indexOf('.');
        return dot <= 0 || name.endsWith(".") || name.contains("..") ? -1 : dot;
    }

    MappedField child(String name) {
        return children.getOrDefault(name, UNMAPPED);
    }

    /** Visits every field below this one, parents first. */
    void walk(FieldPath path, BiConsumer<FieldPath, MappedField> visitor) {
        children.forEach((name, child) -> {
            visitor.accept(path.child(name), child);
            child.walk(path.child(name), visitor);
        });
    }

    private static MappedField object() {
        return new MappedField(FieldKind.OBJECT, DateFormat.UNKNOWN, false, new LinkedHashMap<>());
    }
}
