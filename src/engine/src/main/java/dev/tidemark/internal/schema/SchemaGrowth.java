package dev.tidemark.internal.schema;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.Warning;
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
    private final Consumer<Warning> warnings;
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
            Consumer<Warning> warnings) {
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

    /** With final types, from the shape of all that was read. That decides the provisional ones too. */
    public Schema extend(Schema schema, Shape shape) {
        return new Schema(
                propose(schema, shape).fields().stream().map(Field::decided).toList());
    }

    /** With provisional types for the new columns, from the shape of a sample. */
    public Schema propose(Schema schema, Shape shape) {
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
        for (Field field : known) {
            Shape seen = shape.fields.get(field.source());
            fields.add(seen == null ? field : grown(parent.child(field.source()), field, names, seen, here));
        }
        Set<String> unknown = new LinkedHashSet<>(shape.fields.keySet());
        known.forEach(field -> unknown.remove(field.source()));
        boolean keyedByData = parent.segments().isEmpty()
                ? unknown.size() >= TOP_LEVEL_DATA_NAMES && DataKeys.areSparse(shape, unknown)
                : DataKeys.areSparse(shape, columns.isEmpty() ? shape.fields.keySet() : unknown);
        for (String source : names.inOrderOfClaim(unknown)) {
            FieldPath path = parent.child(source);
            Shape seen = requireNonNull(shape.fields.get(source));
            Optional<Column> existing = names.claim(source);
            if (existing.isPresent()) {
                Field bound = fit.bind(path, existing.get(), type(path, seen).type(), adopted, 0);
                fields.add(grown(path, bound, names, seen, here));
            } else if (isNamedByARule(path)
                    || admits(path, here, keyedByData && seen.counts.total() * 10 < shape.objects)) {
                add(path, seen, names).ifPresent(fields::add);
            }
        }
        return fields;
    }

    private Field grown(FieldPath path, Field field, Names names, Shape seen, FieldRules.NewFields here) {
        Optional<Column> column = names.column(field);
        Field typed = field;
        if (field.provisional()) {
            // The table has the column if an earlier attempt at this plan got that far.
            typed = column.map(found -> fit.bind(path, found, type(path, seen).type(), false, 0))
                    .orElseGet(() -> field(path, field.name(), seen));
        }
        if (typed.type() != ColumnType.RECORD) {
            return typed;
        }
        List<Field> inner = extend(
                path,
                field.fields(),
                column.map(Column::fields).orElse(List.of()),
                seen,
                column.isEmpty() ? FieldRules.NewFields.ADD : here);
        return inner.isEmpty() && column.isEmpty()
                ? new Field(field.source(), field.name(), ColumnType.JSON, false, false, 0, inner)
                : typed.withFields(inner);
    }

    private boolean admits(FieldPath path, FieldRules.NewFields here, boolean looksLikeData) {
        if (here == FieldRules.NewFields.FAIL) {
            throw SchemaCode.NEW_FIELD.needsFix(
                    "The table has no column for the field " + path + ", and fields.new is fail.",
                    "Give it a type under fields.types, or set fields.new to add or extra.");
        } else if (looksLikeData) {
            FieldPath parent =
                    new FieldPath(path.segments().subList(0, path.segments().size() - 1));
            warnings.accept(
                    parent.segments().isEmpty()
                            ? SchemaCode.NAMES_LOOK_LIKE_DATA.warning(
                                    "The documents have very many rare field names, which look like data. They go to _extra.")
                            : SchemaCode.NAMES_LOOK_LIKE_DATA.warning(
                                    "The names within " + parent
                                            + " look like data, so new ones go to _extra. To keep them together, set its type to JSON under fields.types and migrate the table.",
                                    Remedy.MIGRATE));
        }
        return here == FieldRules.NewFields.ADD && !looksLikeData;
    }

    private Optional<Field> add(FieldPath path, Shape seen, Names names) {
        if (room <= 0) {
            warnings.accept(
                    SchemaCode.COLUMN_LIMIT.warning(
                            "The table has reached the limit of " + Words.count(COLUMN_LIMIT, "column")
                                    + ", so further fields go to _extra. Choose fields with fields.include, or make large objects JSON."));
            return Optional.empty();
        }
        room--;
        boolean isRecord = type(path, seen).type() == ColumnType.RECORD;
        List<Field> inner = isRecord ? extend(path, List.of(), List.of(), seen, FieldRules.NewFields.ADD) : List.of();
        if (isRecord && inner.isEmpty()) {
            room++;
            return Optional.empty();
        }
        return Optional.of(field(path, names.fresh(path.name()), seen).withFields(inner));
    }

    /** A new column's field, without its own fields. */
    private Field field(FieldPath path, String name, Shape seen) {
        FieldRules.TypeOverride type = type(path, seen);
        boolean fixed = rules.types().containsKey(path);
        return new Field(
                path.name(),
                name,
                type.type(),
                type.repeated(),
                fixed,
                TableFit.unit(type, type.type(), 0),
                List.of(),
                !fixed && !(type.type() == ColumnType.JSON && choice(path, seen).isSurelyJson()));
    }

    private FieldRules.TypeOverride type(FieldPath path, Shape seen) {
        FieldRules.TypeOverride chosen = rules.types().get(path);
        if (chosen != null) {
            return chosen;
        }
        return namedPaths().anyMatch(named -> named.startsWith(path) && !named.equals(path))
                ? choice(path, seen).preferringRecord()
                : choice(path, seen).type();
    }

    private TypeChoice choice(FieldPath path, Shape seen) {
        return new TypeChoice(
                seen, declared.get().get(path), multiValued, path.segments().size());
    }

    private boolean isNamedByARule(FieldPath path) {
        return namedPaths().anyMatch(named -> named.startsWith(path));
    }

    private Stream<FieldPath> namedPaths() {
        return Stream.concat(rules.types().keySet().stream(), rules.rename().keySet().stream());
    }

    private static int count(List<Column> columns) {
        return columns.stream().mapToInt(column -> 1 + count(column.fields())).sum();
    }
}
