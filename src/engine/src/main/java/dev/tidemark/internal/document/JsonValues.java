package dev.tidemark.internal.document;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Between JSON tokens and {@link Value}s. */
public final class JsonValues {
    /** Leaves room above the depth limit for a reply's envelope and the spill's tags. */
    public static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Document.SIZE_LIMIT)
                    .maxNestingDepth(3 * Document.DEPTH_LIMIT)
                    // Tokens are counted only where they have a limit.
                    .maxTokenCount(Long.MAX_VALUE)
                    .build())
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            // Maps keyed by data would otherwise fill the JVM's string table.
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();

    private static final int DIGITS_ALWAYS_EXACT = 15;

    /** Writes the values that hold no others. */
    public interface Leaves {
        void write(Value leaf, JsonGenerator out) throws IOException;
    }

    private JsonValues() {}

    /** Reads the value that starts at the current token. A name that repeats keeps all its values, as an array. */
    public static Value read(JsonParser parser) throws IOException {
        return read(parser, Document.DEPTH_LIMIT);
    }

    public static Value read(JsonParser parser, int levelsLeft) throws IOException {
        JsonToken token = parser.currentToken();
        if (token.isStructStart() && levelsLeft == 0) {
            throw new JsonParseException(
                    parser, "Nesting is deeper than the limit of " + Document.DEPTH_LIMIT + " levels");
        }
        return switch (token) {
            case START_OBJECT -> readObject(parser, levelsLeft - 1);
            case START_ARRAY -> {
                List<Value> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(read(parser, levelsLeft - 1));
                }
                yield new Value.Array(items);
            }
            case VALUE_STRING -> new Value.Text(wellFormed(parser.getText()));
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? new Value.Decimal(parser.getDecimalValue())
                        : new Value.Int(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> fraction(parser);
            case VALUE_TRUE, VALUE_FALSE -> new Value.Bool(token == JsonToken.VALUE_TRUE);
            case VALUE_NULL -> Value.NULL;
            default -> throw new JsonParseException(parser, "Expected a value");
        };
    }

    /** @throws IllegalArgumentException if the text is not one JSON value */
    public static Value parse(String json) {
        try (JsonParser parser = FACTORY.createParser(json)) {
            Value value = parser.nextToken() == null ? null : read(parser);
            if (value != null && parser.nextToken() == null) {
                return value;
            }
            throw new IllegalArgumentException("Expected one JSON value");
        } catch (IOException e) {
            throw new IllegalArgumentException("Not JSON", e);
        }
    }

    /** What JSON has no type for becomes text: times, bytes, NaN, and numbers that a warehouse would round. */
    public static void write(Value value, JsonGenerator out) throws IOException {
        write(value, out, JsonValues::writeLeaf);
    }

    private static void write(Value value, JsonGenerator out, Leaves leaves) throws IOException {
        if (value instanceof Value.Struct struct) {
            out.writeStartObject();
            for (Map.Entry<String, Value> field : struct.fields().entrySet()) {
                out.writeFieldName(field.getKey());
                write(field.getValue(), out, leaves);
            }
            out.writeEndObject();
        } else if (value instanceof Value.Array array) {
            out.writeStartArray();
            for (Value item : array.items()) {
                write(item, out, leaves);
            }
            out.writeEndArray();
        } else {
            leaves.write(value, out);
        }
    }

    private static void writeLeaf(Value value, JsonGenerator out) throws IOException {
        if (value instanceof Value.Text text) {
            out.writeString(text.value());
        } else if (value instanceof Value.Int number) {
            out.writeNumber(number.value());
        } else if (value instanceof Value.Real number) {
            out.writeNumber(number.value());
        } else if (value instanceof Value.Bool bool) {
            out.writeBoolean(bool.value());
        } else if (value instanceof Value.Point point) {
            out.writeStartObject();
            out.writeNumberField("latitude", point.latitude());
            out.writeNumberField("longitude", point.longitude());
            out.writeEndObject();
        } else if (value instanceof Value.Null) {
            out.writeNull();
        } else {
            out.writeString(text(value));
        }
    }

    public static String json(Value value) {
        return json(value, JsonValues::writeLeaf);
    }

    public static String json(Value value, Leaves leaves) {
        StringWriter json = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(json)) {
            write(value, out, leaves);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return json.toString();
    }

    /** A scalar without JSON's quotes; anything else as JSON. */
    public static String text(Value value) {
        if (value instanceof Value.Text text) {
            return text.value();
        } else if (value instanceof Value.Int number) {
            return Long.toString(number.value());
        } else if (value instanceof Value.Time time) {
            return time.value().toString();
        } else if (value instanceof Value.Bytes bytes) {
            return bytes.base64();
        } else if (value instanceof Value.Decimal number) {
            return number.value().toString();
        } else if (value instanceof Value.Real number && !Double.isFinite(number.value())) {
            return Double.toString(number.value());
        }
        return json(value);
    }

    /** Half a surrogate pair, left by text that was cut inside an emoji, would fail a load. It is spelled out instead. */
    public static String wellFormed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return text.codePoints()
                        .mapToObj(c -> Character.getType(c) == Character.SURROGATE
                                ? "\\u" + Integer.toHexString(c)
                                : Character.toString(c))
                        .collect(joining());
            }
        }
        return text;
    }

    private static Value readObject(JsonParser parser, int levelsLeft) throws IOException {
        Map<String, Value> fields = new LinkedHashMap<>();
        Map<String, List<Value>> repeated = null;
        for (String raw = parser.nextFieldName(); raw != null; raw = parser.nextFieldName()) {
            String name = wellFormed(raw);
            parser.nextToken();
            Value value = read(parser, levelsLeft);
            Value first = fields.putIfAbsent(name, value);
            if (first != null) {
                repeated = repeated == null ? new HashMap<>() : repeated;
                List<Value> all = repeated.computeIfAbsent(name, unused -> new ArrayList<>(List.of(first)));
                all.add(value);
                fields.put(name, new Value.Array(all));
            }
        }
        return new Value.Struct(fields);
    }

    private static Value fraction(JsonParser parser) throws IOException {
        boolean fewDigits = parser.getTextLength() <= DIGITS_ALWAYS_EXACT;
        double nearest = parser.getDoubleValue();
        if (fewDigits && Math.abs(nearest) >= Double.MIN_NORMAL && Double.isFinite(nearest)) {
            return new Value.Real(nearest);
        }
        String text = parser.getText();
        if (!Character.isDigit(text.charAt(text.length() - 1))) {
            return new Value.Real(nearest);
        }
        BigDecimal written;
        try {
            written = new BigDecimal(text).stripTrailingZeros();
        } catch (NumberFormatException | ArithmeticException exponentTooLarge) {
            return new Value.Text(text);
        }
        boolean exact = Double.isFinite(nearest)
                && (BigDecimal.valueOf(nearest).compareTo(written) == 0
                        || new BigDecimal(nearest)
                                        .round(new MathContext(written.precision(), RoundingMode.HALF_EVEN))
                                        .compareTo(written)
                                == 0);
        return exact ? new Value.Real(nearest) : new Value.Decimal(written);
    }
}
