package dev.tidemark.internal.export.stage;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.Lists;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Rows in a form that loses nothing, for those that must wait until the schema is settled. Each is a JSON array on one
 * line. A value that JSON has no exact type for is an array that starts with a tag. It is stored, so it is a format.
 */
public final class Spill {
    private Spill() {}

    static ByteArrayOutputStream line(Row row) {
        ByteArrayOutputStream line = new ByteArrayOutputStream(1024);
        try (JsonGenerator out = JsonValues.FACTORY.createGenerator(line)) {
            Value cursor = row.cursor() == null ? Value.NULL : new Value.Int(row.cursor());
            out.writeStartArray();
            for (Value value : List.of(
                    new Value.Text(row.key()),
                    new Value.Text(row.id()),
                    new Value.Int(row.version()),
                    cursor,
                    new Value.Text(row.readAt().toString()),
                    new Value.Bool(row.deleted()),
                    new Value.Int(row.order()),
                    row.fields())) {
                write(value, out);
            }
            out.writeEndArray();
            out.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return line;
    }

    public static void read(InputStream lines, Consumer<Row> sink) throws IOException {
        try (JsonParser in = JsonValues.FACTORY.createParser(lines)) {
            while (in.nextToken() == JsonToken.START_ARRAY) {
                sink.accept(new Row(
                        in.nextTextValue(),
                        in.nextTextValue(),
                        in.nextLongValue(0),
                        next(in) instanceof Value.Int cursor ? cursor.value() : null,
                        Instant.parse(in.nextTextValue()),
                        in.nextBooleanValue(),
                        in.nextLongValue(0),
                        (Value.Struct) next(in)));
                in.nextToken();
            }
        }
    }

    private static void write(Value value, JsonGenerator out) throws IOException {
        if (value instanceof Value.Struct struct) {
            out.writeStartObject();
            for (Map.Entry<String, Value> field : struct.fields().entrySet()) {
                out.writeFieldName(field.getKey());
                write(field.getValue(), out);
            }
            out.writeEndObject();
        } else if (value instanceof Value.Array array) {
            out.writeStartArray();
            out.writeString("array");
            for (Value item : array.items()) {
                write(item, out);
            }
            out.writeEndArray();
        } else if (value instanceof Value.Real real) {
            tagged(out, "real", Double.toString(real.value()));
        } else if (value instanceof Value.Decimal) {
            tagged(out, "decimal", JsonValues.text(value));
        } else if (value instanceof Value.Bytes) {
            tagged(out, "bytes", JsonValues.text(value));
        } else if (value instanceof Value.Time) {
            tagged(out, "time", JsonValues.text(value));
        } else if (value instanceof Value.Point point) {
            tagged(out, "point", Double.toString(point.latitude()), Double.toString(point.longitude()));
        } else {
            JsonValues.write(value, out);
        }
    }

    private static void tagged(JsonGenerator out, String... parts) throws IOException {
        out.writeArray(parts, 0, parts.length);
    }

    private static Value next(JsonParser in) throws IOException {
        in.nextToken();
        return current(in);
    }

    private static Value current(JsonParser in) throws IOException {
        if (in.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Value> fields = new LinkedHashMap<>();
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                fields.put(name, next(in));
            }
            return new Value.Struct(fields);
        } else if (in.currentToken() != JsonToken.START_ARRAY) {
            return JsonValues.read(in);
        }
        String tag = in.nextTextValue();
        List<Value> items = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
            items.add(current(in));
        }
        List<String> parts = Lists.transform(items, JsonValues::text);
        return switch (tag) {
            case "array" -> new Value.Array(items);
            case "real" -> new Value.Real(Double.parseDouble(parts.get(0)));
            case "decimal" -> new Value.Decimal(new BigDecimal(parts.get(0)));
            case "bytes" -> new Value.Bytes(parts.get(0));
            case "time" -> new Value.Time(Instant.parse(parts.get(0)));
            case "point" -> new Value.Point(Double.parseDouble(parts.get(0)), Double.parseDouble(parts.get(1)));
            default -> throw new IOException("Unknown tag " + tag);
        };
    }
}
