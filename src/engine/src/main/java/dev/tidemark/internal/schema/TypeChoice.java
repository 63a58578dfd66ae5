package dev.tidemark.internal.schema;

import static dev.tidemark.internal.schema.ValueKind.ARRAY;
import static dev.tidemark.internal.schema.ValueKind.BIGNUMERIC;
import static dev.tidemark.internal.schema.ValueKind.BIG_INTEGER;
import static dev.tidemark.internal.schema.ValueKind.BOOL;
import static dev.tidemark.internal.schema.ValueKind.BYTES;
import static dev.tidemark.internal.schema.ValueKind.DATETIME_TEXT;
import static dev.tidemark.internal.schema.ValueKind.DATE_TEXT;
import static dev.tidemark.internal.schema.ValueKind.EPOCH_FRACTION;
import static dev.tidemark.internal.schema.ValueKind.EPOCH_INTEGER;
import static dev.tidemark.internal.schema.ValueKind.FRACTION;
import static dev.tidemark.internal.schema.ValueKind.INTEGER;
import static dev.tidemark.internal.schema.ValueKind.IRREGULAR;
import static dev.tidemark.internal.schema.ValueKind.NUMERIC;
import static dev.tidemark.internal.schema.ValueKind.OBJECT;
import static dev.tidemark.internal.schema.ValueKind.PLACEHOLDER;
import static dev.tidemark.internal.schema.ValueKind.POINT;
import static dev.tidemark.internal.schema.ValueKind.POINT_MAP;
import static dev.tidemark.internal.schema.ValueKind.TEXT;
import static dev.tidemark.internal.schema.ValueKind.TIME;
import static dev.tidemark.internal.schema.ValueKind.TIMESTAMP_TEXT;
import static dev.tidemark.internal.schema.ValueKind.TIME_MAP;
import static dev.tidemark.internal.schema.ValueKind.setOf;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.settings.FieldRules.TypeOverride;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks the type of a new column: the most telling one that takes all of the field's values but a few strays. */
final class TypeChoice {
    private static final TypeOverride JSON = new TypeOverride(ColumnType.JSON, false);

    private static final int INTEGERS = setOf(INTEGER, EPOCH_INTEGER);
    private static final int FRACTIONS = setOf(FRACTION, EPOCH_FRACTION);
    private static final int EXACT = INTEGERS | setOf(BIG_INTEGER, NUMERIC);
    private static final int TIME_TEXT = setOf(DATE_TEXT, DATETIME_TEXT, TIMESTAMP_TEXT);
    private static final int TIMES = TIME_TEXT | setOf(TIME, TIME_MAP);

    /** Narrower types first. */
    private static final List<ColumnType> NUMBERS =
            List.of(ColumnType.INT64, ColumnType.FLOAT64, ColumnType.NUMERIC, ColumnType.BIGNUMERIC);

    private static final List<ColumnType> OTHERS = List.of(
            ColumnType.DATE,
            ColumnType.DATETIME,
            ColumnType.TIMESTAMP,
            ColumnType.BOOL,
            ColumnType.BYTES,
            ColumnType.GEOGRAPHY);

    private final Shape shape;
    private final KindCounts counts;
    private final @Nullable ColumnType declared;
    private final boolean multiValued;
    private final int depth;

    /** @param declared what the source's own schema says, if it has one */
    TypeChoice(Shape shape, @Nullable ColumnType declared, boolean multiValued, int depth) {
        this.shape = shape;
        this.counts = shape.counts;
        this.declared = declared;
        this.multiValued = multiValued;
        this.depth = depth;
    }

    TypeOverride type() {
        ColumnType type = byMapping().or(this::byValues).orElse(ColumnType.JSON);
        if (type == ColumnType.JSON || (type == ColumnType.RECORD && !hasStructure())) {
            return JSON;
        }
        TypeOverride column = withMode(type);
        // Unlike a stray of another type, such an array is usually meant, so it has to be far rarer to be left out.
        return declared == null && column.repeated() && counts.with(IRREGULAR.bit()) * 1_000 > counts.total()
                ? JSON
                : column;
    }

    /** For a field that the export's rules treat as a record, by naming a field within it. */
    TypeOverride preferringRecord() {
        return takesNearlyAll(kinds(ColumnType.RECORD)) && depth < Shape.DEPTH_LIMIT
                ? withMode(ColumnType.RECORD)
                : type();
    }

    /** Whether the column is JSON whatever other documents hold, so that a run need not look into its values. */
    boolean isSurelyJson() {
        return type().equals(JSON) && (declared == ColumnType.JSON || DataKeys.areCertain(shape));
    }

    /** What a column of the type takes. */
    static int kinds(ColumnType type) {
        return switch (type) {
            case STRING -> TIME_TEXT | setOf(TEXT, PLACEHOLDER);
            case INT64 -> INTEGERS | BIG_INTEGER.bit();
            case FLOAT64 -> INTEGERS | FRACTIONS;
            case NUMERIC -> EXACT;
            case BIGNUMERIC -> EXACT | BIGNUMERIC.bit();
            case BOOL -> BOOL.bit();
            case DATE -> DATE_TEXT.bit();
            case DATETIME -> setOf(DATE_TEXT, DATETIME_TEXT);
            case TIMESTAMP -> TIMES | setOf(EPOCH_INTEGER, EPOCH_FRACTION);
            case BYTES -> BYTES.bit();
            case GEOGRAPHY -> setOf(POINT, POINT_MAP);
            case RECORD -> setOf(OBJECT, TIME_MAP, POINT_MAP);
            case JSON, TIME, OTHER -> 0;
        };
    }

    /** What the source itself holds to be malformed goes to {@code _extra}, however much that is. */
    private Optional<ColumnType> byMapping() {
        if (declared == null) {
            return Optional.empty();
        } else if (declared == ColumnType.JSON || !areFew(counts.with(IRREGULAR.bit()))) {
            return Optional.of(ColumnType.JSON);
        } else if (declared == ColumnType.INT64 && counts.with(kinds(ColumnType.BIGNUMERIC) | FRACTIONS) > 0) {
            return best(NUMBERS.stream());
        }
        int meant = kinds(declared) | (NUMBERS.contains(declared) ? kinds(ColumnType.BIGNUMERIC) | FRACTIONS : 0);
        return declared == ColumnType.GEOGRAPHY
                        || counts.with(meant) > 0
                        || counts.within(PLACEHOLDER.bit()) == counts.total()
                ? Optional.of(declared)
                : Optional.empty();
    }

    /** STRING and RECORD come last, since they would also take the times and points that are spelt as text or maps. */
    private Optional<ColumnType> byValues() {
        return best(Stream.concat(NUMBERS.stream(), OTHERS.stream())
                        .filter(type -> type != ColumnType.TIMESTAMP || counts.with(TIMES) > 0))
                .filter(type -> takesNearlyAll(kinds(type)))
                .or(() -> Optional.of(ColumnType.BIGNUMERIC).filter(type -> takesNearlyAll(kinds(type) | FRACTIONS)))
                .or(() -> Stream.of(ColumnType.STRING, ColumnType.RECORD)
                        .filter(type -> takesNearlyAll(kinds(type)))
                        .findFirst());
    }

    /** The first of those that take the most. */
    private Optional<ColumnType> best(Stream<ColumnType> types) {
        return types.min(Comparator.comparingLong(type -> -counts.within(kinds(type))));
    }

    private boolean takesNearlyAll(int kinds) {
        long taken = counts.within(kinds);
        return taken * 2 > counts.total() && areFew(counts.total() - counts.within(kinds | PLACEHOLDER.bit()));
    }

    private boolean areFew(long strays) {
        return strays * 2 < counts.total() && strays <= Math.max(1, counts.total() / 10);
    }

    private boolean hasStructure() {
        return depth < Shape.DEPTH_LIMIT
                && !shape.fields.isEmpty()
                && !DataKeys.areCertain(shape)
                && !DataKeys.areSparse(shape, shape.fields.keySet());
    }

    /** One array is enough, unless it is a stray that the column would not take anyway. */
    private TypeOverride withMode(ColumnType type) {
        int items = kinds(type) | (type == ColumnType.NUMERIC || type == ColumnType.BIGNUMERIC ? FRACTIONS : 0);
        int allowed = items | ARRAY.bit() | (multiValued ? setOf(IRREGULAR, PLACEHOLDER) : 0);
        return new TypeOverride(
                type, counts.count(set -> (set & ARRAY.bit()) != 0 && (set & items) != 0 && (set & ~allowed) == 0) > 0);
    }
}
