package dev.tidemark.internal.spi.result;

import java.util.List;

/**
 * A column of a result, or a field of a record.
 *
 * @param precision the digits of a decimal; zero for other types
 * @param scale how many of them follow the point
 * @param fields those of a record, or {@code start} and {@code end} of a range
 */
public record ResultField(String name, Type type, Mode mode, int precision, int scale, List<ResultField> fields) {
    /** Each says what holds its values. Those of a repeated field come in a {@link List}, which holds no null. */
    public enum Type {
        /** Boolean. */
        BOOL,
        /** Long. */
        INT64,
        /** Double. */
        FLOAT64,
        /** BigDecimal. */
        NUMERIC,
        /** BigDecimal. */
        BIGNUMERIC,
        /** An array of bytes, in UTF-8. */
        STRING,
        /** An array of bytes. */
        BYTES,
        /** Long: days since 1970. */
        DATE,
        /** Long: microseconds since midnight. */
        TIME,
        /** Long: microseconds since 1970, on a clock without a zone. */
        DATETIME,
        /** Long: microseconds since 1970. */
        TIMESTAMP,
        /** As a string, in the form {@code Y-M D H:M:S}. */
        INTERVAL,
        /** As a string, in well-known text. */
        GEOGRAPHY,
        /** As a string. */
        JSON,
        /** As a record. An unbounded end is null. */
        RANGE,
        /** An array of objects, one for each field. */
        RECORD
    }

    public enum Mode {
        NULLABLE,
        REQUIRED,
        REPEATED
    }

    public static final int NUMERIC_PRECISION = 38;
    public static final int NUMERIC_SCALE = 9;
    public static final int BIGNUMERIC_PRECISION = 77;
    public static final int BIGNUMERIC_SCALE = 38;

    public boolean repeated() {
        return mode == Mode.REPEATED;
    }

    public ResultField with(List<ResultField> otherFields) {
        return new ResultField(name, type, mode, precision, scale, otherFields);
    }

    /** Such as {@code INT64}, {@code NUMERIC(10, 2)} or {@code RANGE<DATE>}. */
    public String typeName() {
        boolean declared = (type == Type.NUMERIC && (precision != NUMERIC_PRECISION || scale != NUMERIC_SCALE))
                || (type == Type.BIGNUMERIC && precision != BIGNUMERIC_PRECISION);
        if (declared) {
            return type + "(" + precision + ", " + scale + ")";
        }
        return type == Type.RANGE ? "RANGE<" + fields.get(0).type() + ">" : type.name();
    }
}
