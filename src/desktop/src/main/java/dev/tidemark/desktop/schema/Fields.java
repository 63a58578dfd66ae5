package dev.tidemark.desktop.schema;

import dev.tidemark.api.Preview;
import dev.tidemark.workbench.editing.ExportText;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javafx.scene.control.TreeItem;
import org.jspecify.annotations.Nullable;

/** A preview's columns under the rules that the file has now, which may be newer than the preview. */
final class Fields {
    private Fields() {}

    /** @param previewed the file as the preview saw it */
    static List<SchemaField> of(List<Preview.Column> columns, ExportText previewed, @Nullable ExportText text) {
        Set<String> excluded = new LinkedHashSet<>(text == null ? List.of() : text.excluded());
        Set<String> hashed = Set.copyOf(text == null ? List.of() : text.hashed());
        Set<String> viewed = Set.copyOf(text == null ? List.of() : text.viewed());
        Map<String, String> names = rules(text, "rename");
        Map<String, String> types = rules(text, "types");
        // Until a preview has seen a new rule, its examples may show what that rule hides, in any record or below it.
        boolean stale =
                !previewed.hashed().containsAll(hashed) || !previewed.excluded().containsAll(excluded);
        List<SchemaField> fields = new ArrayList<>();
        for (Preview.Column column : columns) {
            String source = column.source();
            Set<SchemaField.Rule> rules = EnumSet.noneOf(SchemaField.Rule.class);
            addIf(excluded.remove(source), SchemaField.Rule.EXCLUDED, rules);
            addIf(hashed.contains(source), SchemaField.Rule.HASHED, rules);
            addIf(names.containsKey(source), SchemaField.Rule.RENAMED, rules);
            addIf(types.containsKey(source), SchemaField.Rule.RETYPED, rules);
            addIf(viewed.contains(source), SchemaField.Rule.VIEWED, rules);
            fields.add(new SchemaField(
                    source,
                    column,
                    names.getOrDefault(
                            source, column.name().substring(column.name().lastIndexOf('.') + 1)),
                    types.getOrDefault(source, (column.mode().equals("REPEATED") ? "REPEATED " : "") + column.type()),
                    rules,
                    stale ? List.of() : column.examples()));
        }
        excluded.forEach(source -> fields.add(SchemaField.excluded(source)));
        return fields;
    }

    /** Each field goes under its record, if that is in the list too. */
    static List<TreeItem<SchemaField>> tree(List<SchemaField> fields) {
        Map<String, TreeItem<SchemaField>> byColumn = new HashMap<>();
        List<TreeItem<SchemaField>> top = new ArrayList<>();
        for (SchemaField field : fields) {
            TreeItem<SchemaField> item = new TreeItem<>(field);
            String path = field.column() == null ? "" : field.column().name();
            TreeItem<SchemaField> parent =
                    path.contains(".") ? byColumn.get(path.substring(0, path.lastIndexOf('.'))) : null;
            (parent == null ? top : parent.getChildren()).add(item);
            item.setExpanded(true);
            byColumn.put(path, item);
        }
        return top;
    }

    private static Map<String, String> rules(@Nullable ExportText text, String kind) {
        Map<String, String> rules = new HashMap<>();
        if (text != null) {
            for (String field : text.yaml().keys(List.of("fields", kind))) {
                text.yaml().get(List.of("fields", kind, field)).ifPresent(value -> rules.put(field, value));
            }
        }
        return rules;
    }

    private static void addIf(boolean applies, SchemaField.Rule rule, Set<SchemaField.Rule> rules) {
        if (applies) {
            rules.add(rule);
        }
    }
}
