package dev.tidemark.internal.schema;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.support.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Gives columns to fields that have none: one that the table already has under their name, or a new one. */
public final class SchemaGrowth {
    /** BigQuery's 10,000, less Tidemark's own. */
    public static final int COLUMN_LIMIT = 9_990;

    /** Documents of many kinds share a collection, so at the top it takes this many rare names to be taken for data. */
    private static final int TOP_LEVEL_DATA_NAMES = 1_000;

    private final TableFit fit;
    private final FieldRules rules;
    private final Supplier<Map<FieldPath, ColumnType>> declared;
    private final boolean multiValued;
    private final boolean adopted;
    private final Consumer<String> warnings;
    private final FieldRules.NewFields policy;
    private int room;

    /**
     * @param declared asked only when a field needs a type, so that staged work can be finished without its source
     * @param adopted another tool made the table's columns
     */
    public SchemaGrowth(
            TableFit fit,
            Supplier<Map<FieldPath, ColumnType>> declared,
            boolean multiValued,
            boolean adopted,
            Consumer<String> warnings) {
        this.fit = fit;
        this.rules = fit.rules();
        this.declared = declared;
        this.multiValued = multiValued;
        this.adopted = adopted;
        this.warnings = warnings;
        boolean hasData = fit.table().stream().anyMatch(column -> !OwnColumns.contains(column.name()));
        this.policy = hasData ? rules.newFields() : FieldRules.NewFields.ADD;
    }

    /** False when the field is sure to end in {@code _extra}, so that its document need not wait for the schema. */
    public boolean mayAdd(FieldPath path) {
        return policy != FieldRules.NewFields.EXTRA
                || isNamedByARule(path)
                || fit.locate(Schema.EMPTY, path).isPresent();
    }

    public Schema extend(Schema schema, Shape shape) {
        room = COLUMN_LIMIT
                - count(Column.union(
                        fit.table().stream()
                                .filter(column -> !OwnColumns.contains(column.name()))
                                .toList(),
                        schema.columns()));
        return new Schema(extend(FieldPath.ROOT, schema.fields(), fit.table(), shape, policy));
    }

    private List<Field> extend(
            FieldPath parent, List<Field> known, List<Column> columns, Shape shape, FieldRules.NewFields here) {
        Names names = new Names(parent, known, columns, rules);
        List<Field> fields = new ArrayList<>();
        known.forEach(field -> fields.add(withInnerFields(parent, field, names, shape, here)));
        Set<String> unknown = new LinkedHashSet<>(shape.fields.keySet());
        known.forEach(field -> unknown.remove(field.source()));
        boolean keyedByData =
                (!parent.segments().isEmpty() || unknown.size() >= TOP_LEVEL_DATA_NAMES) && shape.keyedByData(unknown);
        for (String source : names.inOrderOfClaim(unknown)) {
            FieldPath path = parent.child(source);
            Shape seen = requireNonNull(shape.fields.get(source));
            FieldRules.TypeOverride type = rules.types().containsKey(path)
                    ? rules.types().get(path)
                    : TypeChoice.of(
                            seen,
                            declared.get().get(path),
                            multiValued,
                            path.segments().size());
            Optional<Column> existing = names.claim(source);
            if (existing.isPresent()) {
                fields.add(withInnerFields(
                        parent, fit.bind(path, existing.get(), type.type(), adopted, 0), names, shape, here));
            } else if (isNamedByARule(path) || admits(path, here, keyedByData && seen.values * 10 < shape.objects)) {
                add(path, type, seen, names).ifPresent(fields::add);
            }
        }
        return fields;
    }

    private Field withInnerFields(FieldPath parent, Field field, Names names, Shape outer, FieldRules.NewFields here) {
        Shape shape = outer.fields.get(field.source());
        return field.type() != ColumnType.RECORD || shape == null
                ? field
                : field.withFields(
                        extend(parent.child(field.source()), field.fields(), names.columnsWithin(field), shape, here));
    }

    private boolean admits(FieldPath path, FieldRules.NewFields here, boolean looksLikeData) {
        if (here == FieldRules.NewFields.FAIL) {
            throw TidemarkException.needsFix(
                    "The table has no column for the field " + path + ", and fields.new is fail.",
                    "Give it a type under fields.types, or set fields.new to add or extra.");
        } else if (looksLikeData) {
            FieldPath parent =
                    new FieldPath(path.segments().subList(0, path.segments().size() - 1));
            warnings.accept(
                    parent.segments().isEmpty()
                            ? "The documents have very many rare field names, which look like data. They go to _extra."
                            : "The names within " + parent
                                    + " look like data, so new ones go to _extra. To keep them together, set its type to JSON under fields.types and run with --reload.");
        }
        return here == FieldRules.NewFields.ADD && !looksLikeData;
    }

    private Optional<Field> add(FieldPath path, FieldRules.TypeOverride type, Shape shape, Names names) {
        if (room <= 0) {
            warnings.accept(
                    "The table has reached the limit of " + Words.count(COLUMN_LIMIT, "column")
                            + ", so further fields go to _extra. Choose fields with fields.include, or make large objects JSON.");
            return Optional.empty();
        }
        room--;
        List<Field> inner = type.type() == ColumnType.RECORD
                ? extend(path, List.of(), List.of(), shape, FieldRules.NewFields.ADD)
                : List.of();
        if (type.type() == ColumnType.RECORD && inner.isEmpty()) {
            room++;
            return Optional.empty();
        }
        String source = path.name();
        return Optional.of(new Field(
                source,
                names.fresh(source),
                type.type(),
                type.repeated(),
                rules.types().containsKey(path),
                0,
                inner));
    }

    private boolean isNamedByARule(FieldPath path) {
        return Stream.concat(rules.types().keySet().stream(), rules.rename().keySet().stream())
                .anyMatch(named -> named.startsWith(path));
    }

    private static int count(List<Column> columns) {
        return columns.stream().mapToInt(column -> 1 + count(column.fields())).sum();
    }
}
