package dev.tidemark.internal.schema;

import com.google.common.base.Ascii;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.IsoText;
import dev.tidemark.internal.document.ScannedFields;
import dev.tidemark.internal.document.ScannedValue;
import dev.tidemark.internal.document.Value;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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

    /** The same for a scanned value, which is built only if its bytes leave a doubt. */
    static int setOf(ScannedFields document, ScannedValue value) {
        ScannedValue first = value.first();
        int set =
                switch (value.kind()) {
                    case TEXT -> isSurelyText(document.bytes(), value.start() + 1, value.length() - 2) ? TEXT.bit() : 0;
                    case INTEGER -> (CursorKind.isEpoch((double) value.bits()) ? EPOCH_INTEGER : INTEGER).bit();
                    case FRACTION ->
                        (CursorKind.isEpoch(Double.longBitsToDouble(value.bits())) ? EPOCH_FRACTION : FRACTION).bit();
                    case TIME -> TIME.bit();
                    case BOOL -> BOOL.bit();
                    case OBJECT ->
                        first != null
                                        && SerializedValues.mayStartWith(
                                                first.name().text())
                                ? 0
                                : OBJECT.bit();
                    case ARRAY -> ofItems(document, first);
                    case BUILT -> 0;
                };
        return set != 0 ? set : setOf(document.build(value));
    }

    private static int ofItems(ScannedFields document, @Nullable ScannedValue first) {
        int set = ARRAY.bit();
        for (ScannedValue item = first; item != null; item = item.next()) {
            if (item.kind() == ScannedValue.Kind.ARRAY || item.kind() == ScannedValue.Kind.BUILT) {
                return 0;
            }
            set |= setOf(document, item);
        }
        return set;
    }

    /** Neither a placeholder nor a time. */
    private static boolean isSurelyText(byte[] bytes, int start, int length) {
        return length > LONGEST_PLACEHOLDER
                ? bytes[start + 4] != '-' || bytes[start + 7] != '-'
                : length > 1
                        && bytes[start] != 'n'
                        && bytes[start] != 'N'
                        && bytes[start] != 'u'
                        && bytes[start] != 'U';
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
