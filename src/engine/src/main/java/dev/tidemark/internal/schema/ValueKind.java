package dev.tidemark.internal.schema;

import com.google.common.base.Ascii;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.IsoText;
import dev.tidemark.internal.document.Value;
import java.util.Set;

/** What a value is, as finely as the choice of a column's type needs. Manifests store the names. */
enum ValueKind {
    TEXT,
    /** Text that people write for "no value". */
    PLACEHOLDER,
    DATE_TEXT,
    DATETIME_TEXT,
    TIMESTAMP_TEXT,
    TIME,
    TIME_MAP,
    INTEGER,
    /** It reads as seconds or milliseconds in this century. */
    EPOCH_INTEGER,
    /** A double would round it. */
    BIG_INTEGER,
    FRACTION,
    EPOCH_FRACTION,
    NUMERIC,
    BIGNUMERIC,
    /** No column of numbers holds it. */
    HUGE_NUMBER,
    BOOL,
    BYTES,
    POINT,
    POINT_MAP,
    OBJECT,
    /** Goes with the kinds of the array's items. */
    ARRAY,
    /** An array holds arrays or nulls. */
    IRREGULAR;

    private static final Set<String> PLACEHOLDER_WORDS =
            Set.of("na", "n/a", "nan", "none", "null", "unknown", "undefined");
    private static final int LONGEST_PLACEHOLDER = "undefined".length();

    /** Sets of kinds are bits, since one is made for every value of a first run. */
    @SuppressWarnings("EnumOrdinal") // The bits are never stored.
    int bit() {
        return 1 << ordinal();
    }

    static int setOf(ValueKind... kinds) {
        int set = 0;
        for (ValueKind kind : kinds) {
            set |= kind.bit();
        }
        return set;
    }

    /** The kind of the value, or those of an array and all its items. */
    static int setOf(Value value) {
        if (!(value instanceof Value.Array array)) {
            return value instanceof Value.Null ? 0 : of(value).bit();
        }
        int set = ARRAY.bit();
        for (Value item : array.items()) {
            set |= setOf(item) | (item instanceof Value.Array || item instanceof Value.Null ? IRREGULAR.bit() : 0);
        }
        return set;
    }

    private static ValueKind of(Value value) {
        if (value instanceof Value.Text text) {
            return of(text.value());
        } else if (value instanceof Value.Int number) {
            return Cells.isBig(value)
                    ? BIG_INTEGER
                    : CursorKind.isEpoch((double) number.value()) ? EPOCH_INTEGER : INTEGER;
        } else if (value instanceof Value.Real number) {
            return CursorKind.isEpoch(number.value()) ? EPOCH_FRACTION : FRACTION;
        } else if (value instanceof Value.Struct map) {
            Value meant = SerializedValues.read(map);
            return meant instanceof Value.Struct ? OBJECT : meant instanceof Value.Time ? TIME_MAP : POINT_MAP;
        } else if (value instanceof Value.Time) {
            return TIME;
        } else if (value instanceof Value.Bool) {
            return BOOL;
        } else if (value instanceof Value.Bytes) {
            return BYTES;
        } else if (value instanceof Value.Point) {
            return POINT;
        } else if (Cells.decimal(value, ColumnType.NUMERIC) != null) {
            return NUMERIC;
        }
        return Cells.decimal(value, ColumnType.BIGNUMERIC) != null ? BIGNUMERIC : HUGE_NUMBER;
    }

    private static ValueKind of(String text) {
        if (text.length() <= LONGEST_PLACEHOLDER) {
            return isPlaceholder(text) ? PLACEHOLDER : TEXT;
        }
        ColumnType time = IsoText.type(text);
        if (time == null) {
            return TEXT;
        }
        return time == ColumnType.DATE ? DATE_TEXT : time == ColumnType.DATETIME ? DATETIME_TEXT : TIMESTAMP_TEXT;
    }

    /** Most short texts are ruled out by their first character. */
    private static boolean isPlaceholder(String text) {
        return text.isEmpty()
                || switch (text.charAt(0)) {
                    case '-', '?' -> text.length() == 1;
                    case 'n', 'N', 'u', 'U' -> PLACEHOLDER_WORDS.contains(Ascii.toLowerCase(text));
                    default -> false;
                };
    }
}
