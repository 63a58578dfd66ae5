package dev.tidemark.internal.schema;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.FieldRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What changed {@code fields} settings make of a table's columns. */
public final class Reshaping {
    /** @param columns the names from the top-level column down, as they were */
    public record Change(FieldPath path, List<String> columns, Field before, Field after) {
        public boolean renames() {
            return !before.name().equalsIgnoreCase(after.name());
        }

        public boolean retypes() {
            return !type(before).equals(type(after));
        }
    }

    private final FieldRules rules;
    private final Set<FieldPath> mapped;
    private final List<Change> changes = new ArrayList<>();
    private final Set<String> recoded = new LinkedHashSet<>();
    private final Schema result;

    /**
     * @param map the fields that runs fill, which alone are renamed
     * @param rules only their names and types count
     */
    public Reshaping(StoredFields stored, Schema map, FieldRules rules, MaskPosition masks) {
        this.rules = rules;
        this.mapped = map.entries().stream().map(Schema.Entry::source).collect(toSet());
        this.result = new Schema(fields(FieldPath.ROOT, List.of(), stored.all().fields(), masks));
        changes.stream()
                .map(change -> change.path().segments().get(0))
                .filter(source -> stored.of(source).size() > 1)
                .forEach(recoded::add);
    }

    public static FieldRules.TypeOverride type(Field field) {
        return new FieldRules.TypeOverride(
                field.type(), field.repeated(), field.type() == ColumnType.TIMESTAMP && field.timeUnit() != 0);
    }

    /** With one column for each field. One that is to become a record is missing, since only its values tell its fields. */
    public Schema result() {
        return result;
    }

    /** Those that {@code rename} and {@code types} make. */
    public List<Change> changes() {
        return changes;
    }

    /** The top-level fields whose values have to be encoded anew. Any other column is copied, or left out. */
    public Set<String> recoded() {
        return recoded;
    }

    private List<Field> fields(FieldPath parent, List<String> above, List<Field> fields, MaskPosition masks) {
        Map<String, Field> first = new LinkedHashMap<>();
        fields.forEach(field -> first.putIfAbsent(field.source(), field));
        Map<String, Field> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        List<Field> kept = new ArrayList<>();
        for (Field field : first.values()) {
            List<String> columns =
                    Stream.concat(above.stream(), Stream.of(field.name())).toList();
            field(parent.child(field.source()), columns, field, masks.enter(field.source()))
                    .ifPresent(kept::add);
        }
        for (Field field : kept) {
            Field other = byName.put(field.name(), field);
            if (other != null) {
                throw CommonCode.INVALID_SETTING.needsFix(
                        "fields.rename gives " + parent.child(field.source()) + " and " + parent.child(other.source())
                                + " the same column, " + field.name() + ".",
                        "Choose another name.");
            }
        }
        return kept;
    }

    private Optional<Field> field(FieldPath path, List<String> columns, Field field, MaskPosition masks) {
        String top = path.segments().get(0);
        boolean nested = columns.size() > 1;
        MaskPosition.Effect effect = masks.on(field);
        if (effect != MaskPosition.Effect.NONE && (nested || effect != MaskPosition.Effect.EXCLUDED)) {
            recoded.add(top);
        }
        if (effect == MaskPosition.Effect.EXCLUDED) {
            return Optional.empty();
        }
        Field masked = effect == MaskPosition.Effect.HASHED
                ? new Field(field.source(), field.name(), ColumnType.STRING, field.repeated(), false, 0, List.of())
                : field;
        Change change = new Change(path, columns, masked, renamedAndTyped(path, masked));
        if (change.renames() || change.retypes()) {
            changes.add(change);
        }
        if (change.retypes() || (nested && change.renames())) {
            recoded.add(top);
        }
        // Also for a record that becomes JSON, since a mask within it still has to be noticed.
        List<Field> inner = fields(path, columns, masked.fields(), masks);
        if (change.after().type() != ColumnType.RECORD) {
            return Optional.of(change.after());
        }
        return Optional.of(change.after().withFields(inner)).filter(record -> !inner.isEmpty());
    }

    private Field renamedAndTyped(FieldPath path, Field field) {
        String name = mapped.contains(path) ? rules.rename().getOrDefault(path, field.name()) : field.name();
        if (!name.equalsIgnoreCase(field.name())
                && ColumnNames.isReserved(name, path.segments().size() == 1)) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "fields.rename gives " + path + " the name " + name + ", which is reserved.",
                    "Choose another name.");
        }
        FieldRules.TypeOverride type = rules.types().get(path);
        return type == null
                ? new Field(
                        field.source(),
                        name,
                        field.type(),
                        field.repeated(),
                        field.fixed(),
                        field.timeUnit(),
                        List.of())
                : new Field(
                        field.source(),
                        name,
                        type.type(),
                        type.repeated(),
                        true,
                        TableFit.unit(type, type.type(), type.type() == field.type() ? field.timeUnit() : 0),
                        List.of());
    }
}
