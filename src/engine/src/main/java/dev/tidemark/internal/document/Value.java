package dev.tidemark.internal.document;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A value in a document. Lists and maps are not copied, for speed; nobody changes one after building it. */
public sealed interface Value {
    Value NULL = new Null();

    final class Null implements Value {
        private Null() {}

        @Override
        public String toString() {
            return "Null";
        }
    }

    record Bool(boolean value) implements Value {}

    record Int(long value) implements Value {}

    record Real(double value) implements Value {}

    /** A number that neither a long nor a double holds exactly. */
    record Decimal(BigDecimal value) implements Value {}

    record Text(String value) implements Value {}

    record Bytes(String base64) implements Value {}

    record Time(Instant value) implements Value {}

    record Point(double latitude, double longitude) implements Value {}

    record Array(List<Value> items) implements Value {}

    record Struct(Map<String, Value> fields) implements Value, Fields {
        @Override
        public Struct tree() {
            return this;
        }

        @Override
        public Struct around(FieldPath path) {
            return this;
        }
    }

    /** Null, an empty array, or an object of such values: a column cannot tell these from an absent field. */
    default boolean isEmpty() {
        if (this instanceof Struct struct) {
            for (Value field : struct.fields().values()) {
                if (!field.isEmpty()) {
                    return false;
                }
            }
            return true;
        }
        return this instanceof Null
                || (this instanceof Array array && array.items().isEmpty());
    }
}
