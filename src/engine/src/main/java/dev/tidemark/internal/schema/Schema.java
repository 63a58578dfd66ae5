package dev.tidemark.internal.schema;

import com.google.common.base.Ascii;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The column map: which field goes to which column. It is stored in the state and in plans, so it is a format. */
public record Schema(List<Field> fields) {
    public static final Schema EMPTY = new Schema(List.of());

    private static final String DESCRIPTION = "Source field: ";
    private static final int LONGEST_DESCRIPTION = 1000;

    /** @param column the names from the top-level column down to this one */
    public record Entry(FieldPath source, List<String> column, Field field) {}

    public List<Column> columns() {
        return columns(FieldPath.ROOT, fields);
    }

    /** Every field, each record before its own. */
    public List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        collect(FieldPath.ROOT, List.of(), fields, entries);
        return entries;
    }

    public Schema widened(Set<FieldPath> paths) {
        return changed(paths, field -> field.withType(ColumnType.FLOAT64));
    }

    /** With the types of these top-level columns final, as those of a table's partitioning and clustering must be. */
    public Schema decidedFor(Collection<String> columns) {
        return new Schema(fields.stream()
                .map(field -> columns.stream().anyMatch(field.name()::equalsIgnoreCase) ? field.decided() : field)
                .toList());
    }

    /**
     * Whether rows that were encoded under the other map load under this one, which was grown from it.
     *
     * @param big fields in which those rows hold integers that a double would round
     */
    public boolean takesRowsOf(Schema other, Set<FieldPath> big) {
        Map<FieldPath, Field> ours = entries().stream().collect(Collectors.toMap(Entry::source, Entry::field));
        return other.entries().stream().allMatch(entry -> {
            Field our = ours.get(entry.source());
            return our != null && loadsInto(entry.field(), our, big.contains(entry.source()));
        });
    }

    public Schema withTimeUnit(FieldPath path, long unit) {
        return changed(
                Set.of(path),
                field -> new Field(
                        field.source(), field.name(), field.type(), field.repeated(), true, unit, field.fields()));
    }

    /**
     * This map with the columns that someone else has added or widened since it was made. Empty if rows that were encoded
     * under this one no longer fit.
     *
     * @param big fields in which those rows hold integers that a double would round
     */
    public Optional<Schema> joinedWith(Schema other, Set<FieldPath> big) {
        return joined(FieldPath.ROOT, fields, other.fields, big).map(Schema::new);
    }

    public static boolean namesASource(Column column) {
        return column.description().startsWith(DESCRIPTION);
    }

    /** The field that Tidemark made the column for, unless its description is gone or was cut short. */
    static Optional<FieldPath> sourceOf(Column column) {
        try {
            return Optional.of(column)
                    .filter(Schema::namesASource)
                    .map(own -> FieldPath.parse(own.description().substring(DESCRIPTION.length())));
        } catch (IllegalArgumentException edited) {
            return Optional.empty();
        }
    }

    /** Whether Tidemark made the column for some other field than this. */
    static boolean belongsToAnother(Column column, FieldPath path) {
        return namesASource(column) && !column.description().equals(description(path));
    }

    private static Optional<List<Field>> joined(
            FieldPath parent, List<Field> ours, List<Field> theirs, Set<FieldPath> big) {
        Map<String, Field> bySource = new LinkedHashMap<>();
        ours.forEach(field -> bySource.put(field.source(), field));
        for (Field their : theirs) {
            FieldPath path = parent.child(their.source());
            Field our = bySource.getOrDefault(their.source(), their);
            if (our.provisional() && !loadsInto(our, their, big.contains(path))) {
                bySource.put(their.source(), their);
                continue;
            }
            Optional<List<Field>> inner = joined(path, our.fields(), their.fields(), big);
            if (inner.isEmpty() || !loadsInto(our, their, big.contains(path))) {
                return Optional.empty();
            }
            bySource.put(
                    their.source(), (our.provisional() ? their : our.withType(their.type())).withFields(inner.get()));
        }
        long names = bySource.values().stream()
                .map(field -> field.name().toLowerCase(Locale.ROOT))
                .distinct()
                .count();
        return names == bySource.size() ? Optional.of(List.copyOf(bySource.values())) : Optional.empty();
    }

    private static boolean loadsInto(Field staged, Field column, boolean holdsBig) {
        boolean widened = staged.type() == ColumnType.INT64 && column.type() == ColumnType.FLOAT64 && !holdsBig;
        return staged.name().equalsIgnoreCase(column.name())
                && staged.repeated() == column.repeated()
                && (staged.type() == column.type() || widened);
    }

    private Schema changed(Set<FieldPath> paths, UnaryOperator<Field> change) {
        return new Schema(changed(FieldPath.ROOT, fields, paths, change));
    }

    private static List<Field> changed(
            FieldPath parent, List<Field> fields, Set<FieldPath> paths, UnaryOperator<Field> change) {
        return fields.stream()
                .map(field -> {
                    FieldPath path = parent.child(field.source());
                    return paths.contains(path)
                            ? change.apply(field)
                            : field.withFields(changed(path, field.fields(), paths, change));
                })
                .toList();
    }

    private static List<Column> columns(FieldPath parent, List<Field> fields) {
        return fields.stream()
                .filter(field -> field.type() != ColumnType.OTHER)
                .map(field -> {
                    FieldPath path = parent.child(field.source());
                    Column.Mode mode = field.repeated() ? Column.Mode.REPEATED : Column.Mode.NULLABLE;
                    return new Column(
                            field.name(), field.type(), mode, columns(path, field.fields()), description(path));
                })
                .toList();
    }

    private static String description(FieldPath path) {
        return JsonValues.wellFormed(Ascii.truncate(DESCRIPTION + path, LONGEST_DESCRIPTION, "..."));
    }

    private static void collect(FieldPath parent, List<String> above, List<Field> fields, List<Entry> entries) {
        for (Field field : fields) {
            Entry entry = new Entry(
                    parent.child(field.source()),
                    Stream.concat(above.stream(), Stream.of(field.name())).toList(),
                    field);
            entries.add(entry);
            collect(entry.source(), entry.column(), field.fields(), entries);
        }
    }
}
