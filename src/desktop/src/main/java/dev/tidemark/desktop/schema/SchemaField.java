package dev.tidemark.desktop.schema;

import dev.tidemark.api.Preview;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A line of the schema.
 *
 * @param column null for an excluded field, which no preview sees
 * @param name the column's own name, without those of the records around it
 * @param type with {@code REPEATED} before it for an array
 * @param fresh whether a run has added the column since the schema was last looked at
 */
record SchemaField(
        String source,
        Preview.@Nullable Column column,
        String name,
        String type,
        Set<Rule> rules,
        boolean fresh,
        List<String> examples) {
    enum Rule {
        EXCLUDED,
        HASHED,
        RENAMED,
        RETYPED,
        VIEWED
    }

    static SchemaField excluded(String source) {
        return new SchemaField(source, null, "", "", Set.of(Rule.EXCLUDED), false, List.of());
    }

    boolean has(Rule rule) {
        return rules.contains(rule);
    }

    /** An array or a map. One that has a view already counts too, so that the view can be taken back. */
    boolean canHaveView() {
        return has(Rule.VIEWED) || (!has(Rule.EXCLUDED) && (type.startsWith("REPEATED ") || type.equals("JSON")));
    }

    boolean changesTable() {
        return column != null && column.change() != Preview.Change.NONE && !has(Rule.EXCLUDED);
    }
}
