package dev.tidemark.internal.schema;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.google.common.base.Splitter;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.IsoText;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Reads rows back from the lines of an {@link Encoder}, so that a provisional column can change its type without a
 * second read of the source. The encoder writes such a line only if {@link #restores} holds, and it has no {@code _extra}.
 */
public final class Decoder {
    private record Node(Field field, Map<String, Node> byColumn) {}

    private final Map<String, Node> byColumn;

    public Decoder(Schema schema) {
        this.byColumn = nodes(schema.fields());
    }

    /** Whether a value that fits the field comes back from its cell as it was written. */
    static boolean restores(Field field, Value value) {
        return switch (field.type()) {
            case TIMESTAMP, DATETIME, DATE ->
                value instanceof Value.Time
                        || (value instanceof Value.Text text && IsoText.loadable(text.value()) == field.type());
            case GEOGRAPHY -> value instanceof Value.Point;
            case NUMERIC, BIGNUMERIC -> !(value instanceof Value.Real);
            case JSON -> survivesJson(value);
            default -> true;
        };
    }

    public void read(InputStream lines, Consumer<Row> sink) throws IOException {
        try (JsonParser parser = JsonValues.FACTORY.createParser(lines)) {
            while (parser.nextToken() != null) {
                sink.accept(row((Value.Struct) JsonValues.read(parser, 2 * Document.DEPTH_LIMIT)));
            }
        }
    }

    private Row row(Value.Struct line) {
        String cursor = line.fields().containsKey(OwnColumns.CURSOR) ? own(line, OwnColumns.CURSOR) : null;
        return new Row(
                own(line, OwnColumns.KEY),
                own(line, OwnColumns.ID),
                Long.parseLong(own(line, OwnColumns.VERSION)),
                cursor == null ? null : Times.parse(cursor).map(Times::micros).orElseGet(() -> Long.parseLong(cursor)),
                Instant.parse(own(line, OwnColumns.READ_AT)),
                Boolean.parseBoolean(own(line, OwnColumns.DELETED)),
                Long.parseLong(own(line, OwnColumns.ORDER)),
                object(byColumn, line));
    }

    private static String own(Value.Struct line, String column) {
        return JsonValues.text(requireNonNull(line.fields().get(column)));
    }

    private static Value.Struct object(Map<String, Node> nodes, Value.Struct cells) {
        Map<String, Value> fields = new LinkedHashMap<>();
        cells.fields().forEach((column, cell) -> {
            Node node = nodes.get(column);
            if (node != null) {
                fields.put(
                        node.field.source(),
                        node.field.repeated() && cell instanceof Value.Array array
                                ? new Value.Array(array.items().stream()
                                        .map(item -> value(node, item))
                                        .toList())
                                : value(node, cell));
            }
        });
        return new Value.Struct(fields);
    }

    private static Value value(Node node, Value cell) {
        if (!(cell instanceof Value.Text)) {
            return node.byColumn.isEmpty() ? cell : object(node.byColumn, (Value.Struct) cell);
        }
        String text = JsonValues.text(cell);
        return switch (node.field.type()) {
            case INT64 -> new Value.Int(Long.parseLong(text));
            case FLOAT64 -> new Value.Real(Double.parseDouble(text));
            case NUMERIC, BIGNUMERIC -> JsonValues.parse(new BigDecimal(text).toString());
            case BYTES -> new Value.Bytes(text);
            case GEOGRAPHY -> {
                List<String> parts = Splitter.onPattern("[( )]").splitToList(text);
                yield new Value.Point(Double.parseDouble(parts.get(2)), Double.parseDouble(parts.get(1)));
            }
            default -> cell;
        };
    }

    /** Times and points do: as ISO text and as a map of coordinates they fill the same columns. */
    private static boolean survivesJson(Value value) {
        if (value instanceof Value.Struct object) {
            return object.fields().values().stream().allMatch(Decoder::survivesJson);
        } else if (value instanceof Value.Array array) {
            return array.items().stream().allMatch(Decoder::survivesJson);
        }
        return !(value instanceof Value.Bytes
                || value instanceof Value.Decimal
                || (value instanceof Value.Real real && !Double.isFinite(real.value())));
    }

    private static Map<String, Node> nodes(List<Field> fields) {
        Map<String, Node> nodes = new HashMap<>();
        fields.forEach(field -> nodes.put(field.name(), new Node(field, nodes(field.fields()))));
        return nodes;
    }
}
