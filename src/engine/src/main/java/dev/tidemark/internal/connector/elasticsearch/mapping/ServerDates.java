package dev.tidemark.internal.connector.elasticsearch.mapping;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.document.Value;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Puts dates that the server parsed in place of the written ones, for a role that may not see their format. */
public final class ServerDates {
    private static final String FORMAT = "strict_date_optional_time_nanos";
    private static final DateFormat.Parser PARSER = requireNonNull(BuiltInDates.named(FORMAT));

    private ServerDates() {}

    /** The {@code fields} option of a search. */
    public static List<Map<String, String>> request(List<String> fields) {
        return fields.stream()
                .map(field -> Map.of("field", field, "format", FORMAT))
                .toList();
    }

    /** @param parsed a hit's {@code fields}: for each dotted name its values, in the order of the document */
    public static void apply(Value parsed, Value.Struct document) {
        Map<String, List<Instant>> dates = new HashMap<>();
        collect("", parsed, dates);
        dates.forEach((path, times) -> {
            List<Value> written = new ArrayList<>();
            replace(document, path, leaf -> {
                written.add(leaf);
                return leaf;
            });
            // The server leaves out a malformed value, and then there is no telling which is which.
            if (written.size() == times.size()) {
                Iterator<Instant> next = times.iterator();
                replace(document, path, leaf -> finer(leaf, next.next()));
            }
        });
    }

    /** The fields of nested documents come grouped under the nested field's name. */
    private static void collect(String path, Value value, Map<String, List<Instant>> dates) {
        if (value instanceof Value.Struct struct) {
            struct.fields().forEach((name, inner) -> collect(path.isEmpty() ? name : path + "." + name, inner, dates));
        } else if (value instanceof Value.Array array) {
            array.items().forEach(item -> collect(path, item, dates));
        } else if (value instanceof Value.Text text) {
            Optional.ofNullable(PARSER.parse(text.value()))
                    .ifPresent(time -> dates.computeIfAbsent(path, unused -> new ArrayList<>())
                            .add(time));
        }
    }

    private static Value replace(Value value, String path, UnaryOperator<Value> change) {
        if (value instanceof Value.Array array) {
            return new Value.Array(array.items().stream()
                    .map(item -> replace(item, path, change))
                    .toList());
        } else if (value instanceof Value.Struct struct) {
            int dot = path.indexOf('.');
            String name = dot < 0 || struct.fields().containsKey(path) ? path : path.substring(0, dot);
            String rest = path.substring(Math.min(path.length(), name.length() + 1));
            struct.fields().computeIfPresent(name, (unused, inner) -> replace(inner, rest, change));
            return struct;
        }
        return path.isEmpty() && !(value instanceof Value.Null) ? change.apply(value) : value;
    }

    /** A {@code date} holds milliseconds, while the document may have more digits. */
    private static Value finer(Value written, Instant parsed) {
        return written instanceof Value.Time time
                        && time.value().truncatedTo(ChronoUnit.MILLIS).equals(parsed)
                ? written
                : new Value.Time(parsed);
    }
}
