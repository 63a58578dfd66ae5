package dev.tidemark.internal.schema;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.FieldRules;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Hands out the column names of one record, or of the top level. */
final class Names {
    private final FieldPath parent;
    private final boolean topLevel;
    private final Map<String, Column> columns;
    private final Map<String, String> renames = new HashMap<>();
    private final Set<String> promised = new HashSet<>();
    private final Map<String, String> sourceByName = new HashMap<>();
    private final Map<String, Integer> counters = new HashMap<>();

    Names(FieldPath parent, List<Field> known, List<Column> columns, FieldRules rules) {
        this.parent = parent;
        this.topLevel = parent.segments().isEmpty();
        this.columns = Column.byLowerCaseName(columns);
        known.forEach(field -> sourceByName.put(lower(field.name()), field.source()));
        rules.rename().forEach((path, name) -> {
            if (path.startsWith(parent)
                    && path.segments().size() == parent.segments().size() + 1) {
                renames.put(path.name(), name);
                promised.add(lower(name));
            }
        });
    }

    /** A field whose name needs no change has the first right to it. */
    List<String> inOrderOfClaim(Collection<String> sources) {
        Map<String, Integer> ranks = Maps.toMap(sources, source -> {
            Column column = columns.get(lower(source));
            return column != null && column.name().equals(source)
                    ? 0
                    : ColumnNames.legal(source, topLevel).equals(source) ? 1 : 2;
        });
        return sources.stream()
                .sorted(Comparator.comparing((String source) -> requireNonNull(ranks.get(source)))
                        .thenComparing(source -> source))
                .toList();
    }

    /** Takes the table's column for the field, if it has one that no other field uses. */
    Optional<Column> claim(String source) {
        String renamed = renames.get(source);
        Optional<Column> column = renamed != null
                ? Optional.ofNullable(columns.get(lower(requireFree(source, renamed))))
                : ColumnNames.match(columns, source, topLevel).filter(found -> isOpenTo(source, found.name()));
        column.ifPresent(found -> sourceByName.put(lower(found.name()), source));
        return column.or(() -> renamed == null ? leftBehind(source) : Optional.empty());
    }

    String fresh(String source) {
        String name = renames.get(source);
        String legal = ColumnNames.legal(source, topLevel);
        while (name == null) {
            String next = ColumnNames.numbered(legal, counters.merge(lower(legal), 1, Integer::sum));
            name = !columns.containsKey(lower(next)) && isOpenTo(source, next) ? next : null;
        }
        sourceByName.put(lower(name), source);
        return name;
    }

    Optional<Column> column(Field field) {
        return Optional.ofNullable(columns.get(lower(field.name())));
    }

    /** A numbered column that a run added before it failed, or whose state was lost. */
    private Optional<Column> leftBehind(String source) {
        String legal = ColumnNames.legal(source, topLevel);
        Column column = null;
        for (int number = 2; number == 2 || column != null; number++) {
            column = columns.get(lower(ColumnNames.numbered(legal, number)));
            if (column != null && isOpenTo(source, column.name()) && Schema.namesASource(column)) {
                sourceByName.put(lower(column.name()), source);
                break;
            }
        }
        return Optional.ofNullable(column);
    }

    private boolean isOpenTo(String source, String name) {
        Column column = columns.get(lower(name));
        return !sourceByName.containsKey(lower(name))
                && !promised.contains(lower(name))
                && (column == null || !Schema.belongsToAnother(column, parent.child(source)));
    }

    private String requireFree(String source, String name) {
        String holder = sourceByName.get(lower(name));
        if (holder != null || ColumnNames.isReserved(name, topLevel)) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "fields.rename gives " + parent.child(source) + " the name " + name + ", which "
                            + (holder == null ? "is reserved." : "is the column of " + parent.child(holder) + "."),
                    "Choose another name.");
        }
        return name;
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
