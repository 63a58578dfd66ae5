package dev.tidemark.internal.table.migration;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.PathMatcher;
import dev.tidemark.internal.schema.Field;
import dev.tidemark.internal.schema.MaskPosition;
import dev.tidemark.internal.schema.Masker;
import dev.tidemark.internal.schema.Remasker;
import dev.tidemark.internal.schema.StoredFields;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.spi.warehouse.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes the conditions by which SQL finds the rows {@code t} that hold a value of some field. None misses a row. */
record ValueSearch(StoredTable table, StoredFields fields) {
    /** After a name in JSON: anything but null and an empty array. */
    private static final String HAS_VALUE = "\":\\s*(?:[^n\\[\\s]|\\[\\s*[^\\]\\s])";

    /** @param name one that every covered value stands under, if there is one */
    String covered(MaskPosition masks, Optional<String> name, boolean skipsHashes) {
        List<String> conditions = new ArrayList<>();
        collect(List.of(), fields.all().fields(), masks, name, skipsHashes, conditions);
        conditions.add(inJsonColumns(name));
        return any(conditions);
    }

    /** In its column, or waiting for one. */
    String held(FieldPath path) {
        MaskPosition only = MaskPosition.of(
                MaskChange.rules(FieldRules.NONE, List.of(), List.of(path), List.of()),
                List.of(),
                JsonTexts.of(table, fields).paths());
        return covered(only, name(path), false);
    }

    String inJsonColumns(Optional<String> name) {
        return any(table.jsonColumns().stream()
                .map(column -> {
                    String value = "t." + column;
                    return mentions(
                            value, table.isChangelog() ? value : dialect().jsonText(value), name);
                })
                .toList());
    }

    /** The last name of a rule that JSON spells as it is. A point's coordinates are stored under other names than rules use. */
    static Optional<String> name(FieldPath rule) {
        return Lists.reverse(Splitter.on('.').splitToList(rule.dotted())).stream()
                .filter(name -> name.matches("[\\w -]+")
                        && !Masker.namesACoordinate(new PathMatcher(List.of(FieldPath.of(name)))))
                .findFirst();
    }

    private void collect(
            List<Field> above,
            List<Field> inner,
            MaskPosition outer,
            Optional<String> name,
            boolean skipsHashes,
            List<String> conditions) {
        for (Field field : inner) {
            MaskPosition masks = outer.enter(field.source());
            List<Field> chain = Stream.concat(above.stream(), Stream.of(field)).toList();
            switch (masks.on(field)) {
                case NONE -> collect(chain, field.fields(), masks, name, skipsHashes, conditions);
                case EXCLUDED -> conditions.add(isFilled(chain));
                case HASHED ->
                    conditions.add(
                            skipsHashes
                                            && field.type() == ColumnType.STRING
                                            && chain.stream().noneMatch(Field::repeated)
                                    ? "NOT " + dialect().contains(column(chain), Remasker.HASH)
                                    : isFilled(chain));
                case WITHIN -> {
                    // The name may be that of a column, as in a rule that ends in a wildcard.
                    boolean inside = chain.stream()
                            .noneMatch(
                                    link -> name.filter(link.source()::contains).isPresent());
                    String value = column(upToArray(chain));
                    if (field.type() == ColumnType.STRING && masks.include().matched()) {
                        conditions.add(holdsJsonText(chain, name.filter(known -> inside)));
                    } else {
                        conditions.add(
                                inside && name.isPresent()
                                        ? mentions(value, dialect().jsonText(value), name)
                                        : isFilled(chain));
                    }
                }
            }
        }
    }

    /** A rule with a wildcard continues below every column, and must not count plain text. */
    private String holdsJsonText(List<Field> chain, Optional<String> name) {
        String value = column(upToArray(chain));
        if (chain.stream().noneMatch(Field::repeated)) {
            return "(" + dialect().contains(value, "^\\s*[\\[{]") + " AND " + mentions(value, value, name) + ")";
        }
        // Within an array the text is quoted once more, so only its start and the bare name can be looked for.
        return dialect().contains(dialect().jsonText(value), "\"(?:\\s|\\\\[nrt])*[\\[{].*" + name.orElse(""));
    }

    private String isFilled(List<Field> chain) {
        List<Field> reachable = upToArray(chain);
        Field last = chain.get(chain.size() - 1);
        if (reachable.size() < chain.size()) {
            return mentions(
                    column(reachable),
                    dialect().jsonText(column(reachable)),
                    Optional.of(last.name()).filter(name -> name.matches("\\w+")));
        }
        return last.repeated() ? "ARRAY_LENGTH(" + column(chain) + ") > 0" : column(chain) + " IS NOT NULL";
    }

    /** Also as a part of a dotted name, or of a place in {@code _extra}. */
    private String mentions(String value, String json, Optional<String> name) {
        return name.map(known ->
                        dialect().contains(json, "[\".`{]" + known + "(?:[.`}\\[](?:[^\"\\\\]|\\\\.)*)?" + HAS_VALUE))
                .orElse(value + " IS NOT NULL");
    }

    private static List<Field> upToArray(List<Field> chain) {
        int array = Iterables.indexOf(chain, Field::repeated);
        return array < 0 ? chain : chain.subList(0, array + 1);
    }

    private String column(List<Field> chain) {
        return chain.stream().map(field -> dialect().name(field.name())).collect(joining(".", "t.", ""));
    }

    private Dialect dialect() {
        return table.target().dialect();
    }

    private static String any(List<String> conditions) {
        return conditions.isEmpty() ? "FALSE" : "(" + String.join(" OR ", conditions) + ")";
    }
}
