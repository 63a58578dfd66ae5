package dev.tidemark.internal.schema;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.FieldRules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Every data column of a table as a field, so that a mask reaches also those that no column map has: the columns of a
 * backup or of another tool, and those that an earlier release left behind at a rename.
 *
 * @param all in the table's order, except that of two columns for one field, the one that runs fill comes first
 * @param foreign the top-level fields whose name is a guess, and which may be no field of the documents at all
 */
public record StoredFields(Schema all, Set<String> foreign) {

    /**
     * @param map what is known of the columns
     * @param stored the type that the warehouse keeps a column of some type as
     */
    public static StoredFields of(
            List<Column> columns, Schema map, FieldRules rules, UnaryOperator<ColumnType> stored) {
        List<Field> fields = fields(FieldPath.ROOT, columns, map.fields(), rules, stored);
        Set<String> own = columns.stream()
                .filter(column -> Schema.sourceOf(column).isPresent()
                        || named(map.fields(), column).isPresent())
                .map(Column::name)
                .collect(toSet());
        return new StoredFields(
                new Schema(fields),
                fields.stream()
                        .filter(field -> !own.contains(field.name()))
                        .map(Field::source)
                        .collect(toSet()));
    }

    /** The top-level columns that hold the field. */
    public List<Field> of(String source) {
        return all.fields().stream()
                .filter(field -> field.source().equals(source))
                .toList();
    }

    private static List<Field> fields(
            FieldPath parent,
            List<Column> columns,
            List<Field> known,
            FieldRules rules,
            UnaryOperator<ColumnType> stored) {
        Map<String, Field> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        known.forEach(field -> byName.put(field.name(), field));
        Set<String> taken = columns.stream()
                .flatMap(column -> Stream.ofNullable(byName.get(column.name())))
                .map(Field::source)
                .collect(Collectors.toCollection(HashSet::new));
        List<Field> mapped = new ArrayList<>();
        List<Field> others = new ArrayList<>();
        for (Column column : columns) {
            Field field = byName.get(column.name());
            String source = field != null
                    ? field.source()
                    : Schema.sourceOf(column).map(FieldPath::name).orElseGet(() -> {
                        // Another tool's column of that name holds something else than the field does.
                        String guess = guess(parent, column.name(), rules);
                        return taken.add(guess) ? guess : column.name() + " (column)";
                    });
            (field != null ? mapped : others)
                    .add(new Field(
                            source,
                            column.name(),
                            field != null && stored.apply(field.type()) == column.type() ? field.type() : column.type(),
                            column.repeated(),
                            field != null && field.fixed(),
                            field == null ? 0 : field.timeUnit(),
                            fields(
                                    parent.child(source),
                                    column.fields(),
                                    field == null ? List.of() : field.fields(),
                                    rules,
                                    stored)));
        }
        mapped.addAll(others);
        return mapped;
    }

    /** The name in a rule that would have led to this column, or else the column's own. */
    private static String guess(FieldPath parent, String column, FieldRules rules) {
        int depth = parent.segments().size();
        Stream<String> renamed = rules.rename().entrySet().stream()
                .filter(rule -> rule.getValue().equalsIgnoreCase(column)
                        && rule.getKey().equals(parent.child(rule.getKey().name())))
                .map(rule -> rule.getKey().name());
        Stream<String> masked = Stream.of(rules.exclude(), rules.hash(), rules.include())
                .flatMap(List::stream)
                .filter(rule -> rule.segments().size() > depth)
                .map(rule -> rule.segments().get(depth))
                .filter(name -> ColumnNames.legal(name, depth == 0).equalsIgnoreCase(column)
                        || name.replaceAll("\\W", "_").equalsIgnoreCase(column));
        return Stream.concat(renamed, masked).findFirst().orElse(column);
    }

    private static Optional<Field> named(List<Field> fields, Column column) {
        return fields.stream()
                .filter(field -> field.name().equalsIgnoreCase(column.name()))
                .findFirst();
    }
}
