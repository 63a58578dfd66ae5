package dev.tidemark.internal.schema;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A name in {@code _extra}, such as {@code items[1].price}.
 *
 * @param indexes for each segment of the path, the position in its array, or -1
 */
public record ExtraPlace(FieldPath path, List<Integer> indexes) {
    private static final Pattern SEGMENT =
            Pattern.compile("\\G(`(?:[^`\\\\]++|\\\\.)*+`|[^.`\\[]++)(?:\\[(\\d{1,8})])?(?:\\.|\\z)", Pattern.DOTALL);

    /** A name that Tidemark did not write is taken for one field's. */
    public static ExtraPlace parse(String name) {
        List<String> segments = new ArrayList<>();
        List<Integer> indexes = new ArrayList<>();
        int end = -1;
        for (Matcher segment = SEGMENT.matcher(name); segment.find(); end = segment.end()) {
            segments.add(FieldPath.parse(segment.group(1)).name());
            indexes.add(segment.group(2) == null ? -1 : Integer.parseInt(segment.group(2)));
        }
        return end == name.length()
                ? new ExtraPlace(new FieldPath(segments), indexes)
                : new ExtraPlace(FieldPath.of(name), List.of(-1));
    }

    /** The document with the value back where it stood. */
    public Value.Struct putInto(Value.Struct document, Value value) {
        return put(document, 0, value);
    }

    /** A document of nothing but the value, with no arrays around it. */
    public Value.Struct alone(Value value) {
        return new ExtraPlace(path, Collections.nCopies(indexes.size(), -1)).putInto(new Value.Struct(Map.of()), value);
    }

    private Value.Struct put(Value into, int depth, Value value) {
        Map<String, Value> fields =
                new LinkedHashMap<>(into instanceof Value.Struct struct ? struct.fields() : Map.of());
        String name = path.segments().get(depth);
        int index = indexes.get(depth);
        UnaryOperator<Value> fill = old -> depth == indexes.size() - 1 ? value : put(old, depth + 1, value);
        Value old = fields.getOrDefault(name, Value.NULL);
        if (index < 0) {
            fields.put(name, fill.apply(old));
        } else {
            List<Value> items = new ArrayList<>(old instanceof Value.Array array ? array.items() : List.of());
            while (items.size() <= index) {
                items.add(new Value.Struct(Map.of()));
            }
            items.set(index, fill.apply(items.get(index)));
            fields.put(name, new Value.Array(items));
        }
        return new Value.Struct(fields);
    }
}
