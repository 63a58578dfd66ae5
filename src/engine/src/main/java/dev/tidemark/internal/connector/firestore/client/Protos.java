package dev.tidemark.internal.connector.firestore.client;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.firestore.v1.StructuredQuery.FieldFilter;
import com.google.firestore.v1.StructuredQuery.FieldFilter.Operator;
import com.google.firestore.v1.StructuredQuery.FieldReference;
import com.google.firestore.v1.StructuredQuery.Filter;
import com.google.firestore.v1.Value;
import com.google.protobuf.NullValue;
import com.google.protobuf.Timestamp;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import java.time.Instant;
import java.util.regex.Pattern;

/** Firestore's values and field paths, as requests spell them. */
public final class Protos {
    public static final FieldPath NAME = FieldPath.of("__name__");
    public static final Value NULL =
            Value.newBuilder().setNullValue(NullValue.NULL_VALUE).build();

    /** Sorts before every other id: it is the least of the numeric ids that came from Datastore. */
    public static final String LEAST_ID = "__id" + Long.MIN_VALUE + "__";

    private static final Pattern PLAIN = Pattern.compile("[a-zA-Z_][a-zA-Z_0-9]*");

    private Protos() {}

    public static FieldReference field(FieldPath path) {
        return FieldReference.newBuilder()
                .setFieldPath(path.segments().stream().map(Protos::quote).collect(joining(".")))
                .build();
    }

    public static Filter filter(FieldPath field, Operator operator, Value operand) {
        return Filter.newBuilder()
                .setFieldFilter(FieldFilter.newBuilder()
                        .setField(field(field))
                        .setOp(operator)
                        .setValue(operand))
                .build();
    }

    public static Value integer(long number) {
        return Value.newBuilder().setIntegerValue(number).build();
    }

    public static Value real(double number) {
        return Value.newBuilder().setDoubleValue(number).build();
    }

    public static Value text(String text) {
        return Value.newBuilder().setStringValue(text).build();
    }

    public static Value reference(String name) {
        return Value.newBuilder().setReferenceValue(name).build();
    }

    public static Value time(long micros) {
        return Value.newBuilder().setTimestampValue(timestamp(micros)).build();
    }

    public static Timestamp timestamp(long micros) {
        Instant time = Times.ofMicros(micros);
        return Timestamp.newBuilder()
                .setSeconds(time.getEpochSecond())
                .setNanos(time.getNano())
                .build();
    }

    public static long micros(Timestamp time) {
        return Times.micros(instant(time));
    }

    public static Instant instant(Timestamp time) {
        return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
    }

    /** {@link #NULL} where the document lacks the field. */
    public static Value find(FieldPath path, com.google.firestore.v1.Document document) {
        if (path.equals(NAME)) {
            return reference(document.getName());
        }
        Value value = document.getFieldsOrDefault(path.segments().get(0), NULL);
        for (String name : Iterables.skip(path.segments(), 1)) {
            value = value.getMapValue().getFieldsOrDefault(name, NULL);
        }
        return value;
    }

    private static String quote(String name) {
        return PLAIN.matcher(name).matches()
                ? name
                : "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`";
    }
}
