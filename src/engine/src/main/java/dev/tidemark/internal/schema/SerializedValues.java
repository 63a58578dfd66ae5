package dev.tidemark.internal.schema;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the maps that client libraries and backup tools write in place of a timestamp or a point. */
final class SerializedValues {
    private record Pair(String first, String second) {}

    /** Protocol buffers spell a duration so too, and none lasts three years. */
    private static final Pair PROTOBUF = new Pair("seconds", "nanos");

    private static final long LONGEST_DURATION = 100_000_000;

    private static final List<Pair> TIMES = List.of(
            new Pair("_seconds", "_nanoseconds"),
            new Pair("seconds", "nanoseconds"),
            new Pair("epochSecond", "nano"),
            PROTOBUF);
    private static final List<Pair> POINTS = List.of(
            new Pair("_latitude", "_longitude"),
            new Pair("latitude", "longitude"),
            new Pair("_lat", "_long"),
            new Pair("__lat__", "__lon__"));

    /** Applications choose these names themselves, so they fill a column of points and do not make one. */
    private static final List<Pair> COORDINATES = List.of(new Pair("lat", "lon"), new Pair("lat", "lng"));

    private static final List<String> TIME_WRAPPERS = List.of("$date", "__time__");
    private static final String TAG = "__datatype__";

    /** Any map that is read here has only these names, which rules out nearly all others with one look-up. */
    private static final Set<String> NAMES = Stream.of(
                    Stream.concat(TIMES.stream(), POINTS.stream()).flatMap(pair -> Stream.of(pair.first, pair.second)),
                    TIME_WRAPPERS.stream(),
                    Stream.of(TAG, "value", "type"))
            .flatMap(names -> names)
            .collect(Collectors.toSet());

    private SerializedValues() {}

    /** False if no map that starts with this name is a time or a point. */
    static boolean mayStartWith(String name) {
        return NAMES.contains(name);
    }

    /** A time, a point, or else the map itself. */
    static Value read(Value.Struct map) {
        Map<String, Value> fields = map.fields();
        if (fields.isEmpty()
                || fields.size() > 3
                || !mayStartWith(fields.keySet().iterator().next())) {
            return map;
        } else if (fields.size() == 1) {
            return requireNonNullElse(wrappedTime(fields), map);
        } else if (fields.size() == 2 && fields.containsKey(TAG) && fields.get("value") instanceof Value.Struct inner) {
            Value value = read(inner);
            return value instanceof Value.Struct ? map : value;
        } else if (fields.size() == 3
                && !(fields.get("type") instanceof Value.Text type
                        && type.value().startsWith("firestore/"))) {
            return map;
        }
        Value time = time(fields);
        return time != null ? time : requireNonNullElse(point(fields, POINTS), map);
    }

    /** For a column that is known to hold points. */
    static Value readPoint(Value.Struct map) {
        Value point = map.fields().size() == 2 ? point(map.fields(), COORDINATES) : null;
        return point != null ? point : read(map);
    }

    private static @Nullable Value wrappedTime(Map<String, Value> fields) {
        Map.Entry<String, Value> only = fields.entrySet().iterator().next();
        if (!TIME_WRAPPERS.contains(only.getKey())) {
            return null;
        } else if (only.getValue() instanceof Value.Text text) {
            return Times.parse(text.value()).map(Value.Time::new).orElse(null);
        }
        Long millis = whole(
                only.getValue() instanceof Value.Struct inner && inner.fields().size() == 1
                        ? inner.fields().get("$numberLong")
                        : only.getValue());
        return millis == null ? null : new Value.Time(Instant.ofEpochMilli(millis));
    }

    private static @Nullable Value time(Map<String, Value> fields) {
        for (Pair pair : TIMES) {
            Long seconds = whole(fields.get(pair.first));
            Long nanos = whole(fields.get(pair.second));
            if (seconds != null
                    && nanos != null
                    && nanos >= 0
                    && nanos < 1_000_000_000
                    && seconds >= (pair.equals(PROTOBUF) ? LONGEST_DURATION : Times.LEAST_MICROS / 1_000_000)
                    && seconds <= Times.GREATEST_MICROS / 1_000_000) {
                return new Value.Time(Instant.ofEpochSecond(seconds, nanos));
            }
        }
        return null;
    }

    private static @Nullable Value point(Map<String, Value> fields, List<Pair> spellings) {
        for (Pair pair : spellings) {
            double latitude = real(fields.get(pair.first));
            double longitude = real(fields.get(pair.second));
            if (Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180) {
                return new Value.Point(latitude, longitude);
            }
        }
        return null;
    }

    /** JSON for protocol buffers and MongoDB quotes 64-bit integers. */
    private static @Nullable Long whole(@Nullable Value value) {
        if (value instanceof Value.Real real && real.value() == Math.rint(real.value())) {
            return (long) real.value();
        }
        return value instanceof Value.Int || value instanceof Value.Text
                ? Longs.tryParse(JsonValues.text(value))
                : null;
    }

    private static double real(@Nullable Value value) {
        if (value instanceof Value.Int whole) {
            return (double) whole.value();
        }
        return value instanceof Value.Real real ? real.value() : Double.NaN;
    }
}
