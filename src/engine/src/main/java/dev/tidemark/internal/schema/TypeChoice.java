package dev.tidemark.internal.schema;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.settings.FieldRules;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Picks the type of a new column. */
final class TypeChoice {
    private static final Set<ColumnType> NUMBERS =
            EnumSet.of(ColumnType.INT64, ColumnType.FLOAT64, ColumnType.NUMERIC, ColumnType.BIGNUMERIC);

    private static final FieldRules.TypeOverride JSON = new FieldRules.TypeOverride(ColumnType.JSON, false);

    private TypeChoice() {}

    /** @param declared what the source's own schema says, if it has one */
    static FieldRules.TypeOverride of(Shape shape, @Nullable ColumnType declared, boolean multiValued, int depth) {
        boolean repeated = shape.traits.contains(Shape.Trait.ARRAY);
        boolean mixed = repeated && shape.traits.contains(Shape.Trait.SINGLE) && !multiValued;
        ColumnType type =
                mixed || shape.traits.contains(Shape.Trait.IRREGULAR) ? ColumnType.JSON : itemType(shape, declared);
        boolean inexpressible = type == ColumnType.RECORD
                && (depth >= Shape.DEPTH_LIMIT || shape.fields.isEmpty() || shape.keyedByData(shape.fields.keySet()));
        return type == ColumnType.JSON || inexpressible ? JSON : new FieldRules.TypeOverride(type, repeated);
    }

    private static ColumnType itemType(Shape shape, @Nullable ColumnType declared) {
        Set<ColumnType> kinds = new TreeSet<>(shape.kinds);
        if (declared != null && NUMBERS.contains(declared) && !Collections.disjoint(kinds, NUMBERS)) {
            // What the source itself holds to be malformed goes to _extra, and does not cost the column its type.
            kinds.retainAll(NUMBERS);
            kinds.add(declared);
        } else if (declared != null && (declared == ColumnType.JSON || kinds.contains(declared))) {
            return declared;
        }
        if (kinds.size() == 1) {
            return kinds.iterator().next();
        } else if (kinds.isEmpty() || !NUMBERS.containsAll(kinds)) {
            return ColumnType.JSON;
        } else if (kinds.contains(ColumnType.FLOAT64)) {
            return shape.traits.contains(Shape.Trait.BIG) && declared != ColumnType.FLOAT64
                    ? ColumnType.JSON
                    : ColumnType.FLOAT64;
        }
        return kinds.contains(ColumnType.BIGNUMERIC) ? ColumnType.BIGNUMERIC : ColumnType.NUMERIC;
    }
}
