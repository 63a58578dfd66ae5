package dev.tidemark.internal.connector.elasticsearch.mapping;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds a document's value tree from the tokens of its {@code _source}. That is the JSON as it was sent, so this does
 * to it what the server did when it indexed it: coerce values to their field's type, and take dots as nesting.
 */
public final class SourceParser {
    /** Below this level names keep their dots, so that one long name cannot make a tree of any depth. */
    private static final int DEEPEST_EXPANSION = 50;

    /** What the server derives from {@code semantic_text}. It adds that to the document of whoever asks for vectors. */
    private static final String EMBEDDINGS = "_inference_fields";

    private SourceParser() {}

    /** Reads the object that starts at the current token. */
    public static Value.Struct read(JsonParser parser, MappedField root) throws IOException {
        Value.Struct document = object(parser, root, 1);
        document.fields().remove(EMBEDDINGS);
        return document;
    }

    /** Whether a name, met once in an object of this field, stays in the document as it is. */
    static boolean keepsAsWritten(MappedField parent, String name) {
        return !name.equals(EMBEDDINGS) && (parent.children().containsKey(name) || MappedField.firstDot(name) < 0);
    }

    static Value value(JsonParser parser, MappedField field, int level) throws IOException {
        JsonToken token = parser.currentToken();
        if (field.kind() == FieldKind.POINT) {
            return GeoPoints.convert(JsonValues.read(parser));
        } else if (token == JsonToken.START_OBJECT) {
            return field.kind() == FieldKind.OBJECT ? object(parser, field, level + 1) : JsonValues.read(parser);
        } else if (token != JsonToken.START_ARRAY) {
            return Scalars.read(parser, field);
        }
        List<Value> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(value(parser, field, level + 1));
        }
        return new Value.Array(items);
    }

    private static Value.Struct object(JsonParser parser, MappedField field, int level) throws IOException {
        Map<String, Value> fields = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            member(parser, field, name, level, fields);
        }
        return new Value.Struct(fields);
    }

    private static void member(JsonParser parser, MappedField parent, String name, int level, Map<String, Value> into)
            throws IOException {
        MappedField field = parent.children().get(name);
        int dot = field == null && parent.kind() == FieldKind.OBJECT && level < DEEPEST_EXPANSION
                ? MappedField.firstDot(name)
                : -1;
        if (dot < 0) {
            put(into, JsonValues.wellFormed(name), value(parser, field == null ? MappedField.UNMAPPED : field, level));
            return;
        }
        String outer = name.substring(0, dot);
        Map<String, Value> inner = new LinkedHashMap<>();
        member(parser, parent.child(outer), name.substring(dot + 1), level + 1, inner);
        put(into, JsonValues.wellFormed(outer), new Value.Struct(inner));
    }

    private static void put(Map<String, Value> fields, String name, Value value) {
        Value earlier = fields.putIfAbsent(name, value);
        if (earlier != null) {
            fields.put(name, join(earlier, value));
        }
    }

    /** Both spellings of a field hold values of it, as the items of an array do. */
    private static Value join(Value first, Value second) {
        if (first instanceof Value.Struct one && second instanceof Value.Struct other) {
            other.fields().forEach((name, value) -> put(one.fields(), name, value));
            return one;
        } else if (first instanceof Value.Null || second instanceof Value.Null) {
            return first instanceof Value.Null ? second : first;
        }
        List<Value> items = new ArrayList<>(items(first));
        items.addAll(items(second));
        return new Value.Array(items);
    }

    private static List<Value> items(Value value) {
        return value instanceof Value.Array array ? array.items() : List.of(value);
    }
}
