package dev.tidemark.internal.unload;

import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.MICROS;
import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.jsonType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timeType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.tidemark.internal.spi.result.ResultField;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** The Parquet type of each BigQuery type. */
final class ParquetSchemas {
    static final String LIST = "list";
    static final String ELEMENT = "element";

    /** Spark and Athena refuse a longer decimal, and DuckDB rounds it. */
    private static final int MOST_DIGITS = 38;

    private static final int[] DECIMAL_BYTES = IntStream.rangeClosed(0, MOST_DIGITS)
            .map(digits -> BigInteger.TEN.pow(digits).bitLength() / Byte.SIZE + 1)
            .toArray();

    private ParquetSchemas() {}

    static MessageType of(List<ResultField> fields) {
        return new MessageType("schema", types(fields));
    }

    /** Zero for a decimal that is written as text. */
    static int decimalBytes(ResultField decimal) {
        return decimal.precision() > MOST_DIGITS ? 0 : DECIMAL_BYTES[decimal.precision()];
    }

    private static List<Type> types(List<ResultField> fields) {
        return fields.stream().map(ParquetSchemas::type).toList();
    }

    private static Type type(ResultField field) {
        return switch (field.mode()) {
            case NULLABLE -> value(field, Repetition.OPTIONAL, field.name());
            case REQUIRED -> value(field, Repetition.REQUIRED, field.name());
            case REPEATED ->
                Types.requiredList()
                        .element(value(field, Repetition.REQUIRED, ELEMENT))
                        .named(field.name());
        };
    }

    private static Type value(ResultField field, Repetition repetition, String name) {
        return switch (field.type()) {
            case BOOL -> Types.primitive(BOOLEAN, repetition).named(name);
            case INT64 -> Types.primitive(INT64, repetition).named(name);
            case FLOAT64 -> Types.primitive(DOUBLE, repetition).named(name);
            case NUMERIC, BIGNUMERIC -> decimal(field, repetition, name);
            case STRING, INTERVAL, GEOGRAPHY -> string(repetition, name);
            case BYTES -> Types.primitive(BINARY, repetition).named(name);
            case JSON -> Types.primitive(BINARY, repetition).as(jsonType()).named(name);
            case DATE -> Types.primitive(INT32, repetition).as(dateType()).named(name);
            case TIME ->
                Types.primitive(INT64, repetition).as(timeType(false, MICROS)).named(name);
            case DATETIME ->
                Types.primitive(INT64, repetition)
                        .as(timestampType(false, MICROS))
                        .named(name);
            case TIMESTAMP ->
                Types.primitive(INT64, repetition)
                        .as(timestampType(true, MICROS))
                        .named(name);
            case RANGE, RECORD -> new GroupType(repetition, name, types(field.fields()));
        };
    }

    private static Type decimal(ResultField field, Repetition repetition, String name) {
        return decimalBytes(field) == 0
                ? string(repetition, name)
                : Types.primitive(FIXED_LEN_BYTE_ARRAY, repetition)
                        .length(decimalBytes(field))
                        .as(decimalType(field.scale(), field.precision()))
                        .named(name);
    }

    private static Type string(Repetition repetition, String name) {
        return Types.primitive(BINARY, repetition).as(stringType()).named(name);
    }
}
