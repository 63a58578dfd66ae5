package dev.tidemark.internal.schema;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.tidemark.api.Remedy;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.FieldRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Holds a stored column map against the table as it is now, and against the export's field rules. */
public final class TableFit {
    private final List<Column> table;
    private final FieldRules rules;
    private final UnaryOperator<ColumnType> stored;

    /** By the identity of each record's columns: a field without a column is looked up once for each document. */
    private final LoadingCache<List<Column>, Map<String, Column>> names =
            CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(Column::byLowerCaseName));

    /** @param stored the type that the warehouse keeps a column of some type as */
    public TableFit(List<Column> table, FieldRules rules, UnaryOperator<ColumnType> stored) {
        this.table = table;
        this.rules = rules;
        this.stored = stored;
    }

    List<Column> table() {
        return table;
    }

    FieldRules rules() {
        return rules;
    }

    /** The map with the table's types, and without the fields whose column is gone. */
    public Schema reconcile(Schema map) {
        return new Schema(reconcile(FieldPath.ROOT, map.fields(), table));
    }

    /** The columns from the top level down to the one that holds the field, if the table has it. */
    public Optional<List<Column>> locate(Schema map, FieldPath path) {
        List<Column> chain = new ArrayList<>();
        List<Column> columns = table;
        List<Field> fields = map.fields();
        FieldPath reached = FieldPath.ROOT;
        for (String segment : path.segments()) {
            reached = reached.child(segment);
            Optional<Field> known = fields.stream()
                    .filter(field -> field.source().equals(segment))
                    .findFirst();
            String name = known.map(Field::name).orElse(rules.rename().get(reached));
            Optional<Column> column = name != null
                    ? Column.find(columns, name)
                    : ColumnNames.match(names.getUnchecked(columns), segment, chain.isEmpty());
            if (column.isEmpty()) {
                return Optional.empty();
            }
            chain.add(column.get());
            columns = column.get().fields();
            fields = known.map(Field::fields).orElse(List.of());
        }
        return Optional.of(chain);
    }

    /** The field for a column that exists, without its own fields. */
    Field bind(FieldPath path, Column column, ColumnType expected, boolean fixed, long timeUnit) {
        FieldRules.TypeOverride override = rules.types().get(path);
        if (override != null
                && (stored.apply(override.type()) != column.type() || override.repeated() != column.repeated())) {
            throw SchemaCode.TYPE_CONFLICT
                    .needsFix(
                            "fields.types makes " + path + " " + override + ", but its column " + column.name() + " is "
                                    + new FieldRules.TypeOverride(column.type(), column.repeated()) + ".",
                            "Migrate the table, or undo the change.")
                    .offering(Remedy.MIGRATE);
        }
        ColumnType wanted = override != null ? override.type() : expected;
        ColumnType type =
                !isWritable(column) ? ColumnType.OTHER : stored.apply(wanted) == column.type() ? wanted : column.type();
        return new Field(
                path.name(),
                column.name(),
                type,
                column.repeated(),
                fixed || override != null,
                unit(override, type, timeUnit),
                List.of());
    }

    private List<Field> reconcile(FieldPath parent, List<Field> fields, List<Column> columns) {
        Map<String, Column> byName = Column.byLowerCaseName(columns);
        List<Field> kept = new ArrayList<>();
        for (Field field : fields) {
            FieldPath path = parent.child(field.source());
            Column column = byName.get(field.name().toLowerCase(Locale.ROOT));
            String renamed = rules.rename().getOrDefault(path, field.name());
            if (column != null && renamed.equalsIgnoreCase(field.name())) {
                Field bound = bind(path, column, field.type(), field.fixed(), field.timeUnit());
                if (bound.timeUnit() != field.timeUnit()) {
                    throw SchemaCode.TYPE_CONFLICT
                            .needsFix(
                                    "fields.types has changed whether " + path
                                            + " is read as seconds, and the rows in its column " + column.name()
                                            + " were read the other way.",
                                    "Migrate the table, or undo the change.")
                            .offering(Remedy.MIGRATE);
                }
                kept.add(bound.withFields(reconcile(path, field.fields(), column.fields())));
            } else if (column != null) {
                throw SchemaCode.COLUMN_RENAMED
                        .needsFix(
                                "fields.rename gives " + path + " the name " + renamed + ", but its column is "
                                        + field.name() + ".",
                                "Migrate the table, or undo the change.")
                        .offering(Remedy.MIGRATE);
            }
        }
        return kept;
    }

    static long unit(FieldRules.@Nullable TypeOverride override, ColumnType type, long otherwise) {
        if (type != ColumnType.TIMESTAMP) {
            return otherwise;
        }
        return override != null && override.seconds() ? CursorKind.EPOCH_SECONDS.unit() : 0;
    }

    /** A record is written whole, so one field of a foreign type rules it out. */
    private static boolean isWritable(Column column) {
        return column.type() != ColumnType.OTHER && column.fields().stream().allMatch(TableFit::isWritable);
    }
}
