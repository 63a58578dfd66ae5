package dev.tidemark.desktop.schema;

import dev.tidemark.api.Preview;
import dev.tidemark.workbench.editing.ExportText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javafx.scene.control.TreeItem;
import org.jspecify.annotations.Nullable;

/** A preview's columns under the rules that the file has now, which may be newer than the preview. */
final class Fields {
    private Fields() {}

    /**
     * @param fresh the fields whose columns the table has gained lately
     * @param previewed the file as the preview saw it
     */
    static List<SchemaField> of(
            List<Preview.Column> columns, Set<String> fresh, ExportText previewed, @Nullable ExportText text) {
        Set<String> excluded = new LinkedHashSet<>(text == null ? List.of() : text.excluded());
        Set<String> hashed = Set.copyOf(text == null ? List.of() : text.hashed());
        Set<String> viewed = Set.copyOf(text == null ? List.of() : text.viewed());

        // Until a preview has seen a new rule, its examples may show what that rule hides, in any record or below it.
        boolean stale =
                !previewed.hashed().containsAll(hashed) || !previewed.excluded().containsAll(excluded);
        List<SchemaField> fields = new ArrayList<>();
        for (Preview.Column column : columns) {
            String source = column.source();
            Optional<String> name = Optional.ofNullable(text).flatMap(file -> file.nameOf(source));
            Optional<String> type = Optional.ofNullable(text).flatMap(file -> file.typeOf(source));
            Set<SchemaField.Rule> rules = EnumSet.noneOf(SchemaField.Rule.class);
            addIf(excluded.remove(source), SchemaField.Rule.EXCLUDED, rules);
            addIf(hashed.contains(source), SchemaField.Rule.HASHED, rules);
            addIf(name.isPresent(), SchemaField.Rule.RENAMED, rules);
            addIf(type.isPresent(), SchemaField.Rule.RETYPED, rules);
            addIf(viewed.contains(source), SchemaField.Rule.VIEWED, rules);
            fields.add(new SchemaField(
                    source,
                    column,
                    name.orElse(column.name().substring(column.name().lastIndexOf('.') + 1)),
                    type.orElse((column.mode().equals("REPEATED") ? "REPEATED " : "") + column.type()),
                    rules,
                    fresh.contains(source),
                    stale ? List.of() : column.examples()));
        }
        excluded.forEach(source -> fields.add(SchemaField.excluded(source)));
        return fields;
    }

    /** Each field goes under its record, if that is in the list too. What is new comes first. */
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
        top.sort(Comparator.comparing(item -> !isNew(item)));
        return top;
    }

    private static boolean isNew(TreeItem<SchemaField> item) {
        return item.getValue().fresh()
                || item.getValue().changesTable()
                || item.getChildren().stream().anyMatch(Fields::isNew);
    }

    private static void addIf(boolean applies, SchemaField.Rule rule, Set<SchemaField.Rule> rules) {
        if (applies) {
            rules.add(rule);
        }
    }
}
