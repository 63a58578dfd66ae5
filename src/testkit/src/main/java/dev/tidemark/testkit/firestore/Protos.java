package dev.tidemark.testkit.firestore;

import com.google.firestore.v1.ArrayValue;
import com.google.firestore.v1.MapValue;
import com.google.firestore.v1.Value;
import com.google.protobuf.NullValue;
import com.google.protobuf.Timestamp;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Java values as Firestore's messages. Times are in microseconds. */
final class Protos {
    private Protos() {}

    static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
    }

    static long micros(Timestamp time) {
        return micros(Instant.ofEpochSecond(time.getSeconds(), time.getNanos()));
    }

    static Timestamp timestamp(long micros) {
        Instant time = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
        return Timestamp.newBuilder()
                .setSeconds(time.getEpochSecond())
                .setNanos(time.getNano())
                .build();
    }

    static Map<String, Value> fields(Map<?, ?> map) {
        Map<String, Value> fields = new LinkedHashMap<>();
        map.forEach((name, value) -> fields.put((String) name, value(value)));
        return fields;
    }

    static Value value(Object object) {
        Value.Builder value = Value.newBuilder();
        if (object == null) {
            value.setNullValue(NullValue.NULL_VALUE);
        } else if (object instanceof Long number) {
            value.setIntegerValue(number);
        } else if (object instanceof Instant time) {
            value.setTimestampValue(timestamp(micros(time)));
        } else if (object instanceof Double number) {
            value.setDoubleValue(number);
        } else if (object instanceof Boolean bool) {
            value.setBooleanValue(bool);
        } else if (object instanceof List<?> list) {
            value.setArrayValue(ArrayValue.newBuilder()
                    .addAllValues(list.stream().map(Protos::value).toList()));
        } else if (object instanceof Map<?, ?> map) {
            value.setMapValue(MapValue.newBuilder().putAllFields(fields(map)));
        } else {
            value.setStringValue((String) object);
        }
        return value.build();
    }
}
