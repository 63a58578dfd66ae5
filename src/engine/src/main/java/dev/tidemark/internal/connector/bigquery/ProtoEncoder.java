package dev.tidemark.internal.connector.bigquery;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.cloud.bigquery.storage.v1.AnnotationsProto;
import com.google.cloud.bigquery.storage.v1.ProtoSchema;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Turns the lines that a load takes into the proto2 messages that the Storage Write API takes, so that a document has one
 * encoding whichever way it travels.
 */
final class ProtoEncoder {
    private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final int BUFFER = 256;

    /** @param fields those of a record, by their lower-case names */
    private record Slot(int number, ColumnType type, boolean repeated, Map<String, Slot> fields) {}

    private final List<Column> columns;
    private final Map<String, Slot> slots;
    private final ProtoSchema schema;

    ProtoEncoder(List<Column> columns) {
        DescriptorProto.Builder root = DescriptorProto.newBuilder().setName("Row");
        this.columns = List.copyOf(columns);
        this.slots = declare(columns, root, root);
        this.schema = ProtoSchema.newBuilder().setProtoDescriptor(root).build();
    }

    boolean isFor(List<Column> others) {
        return columns.equals(others);
    }

    ProtoSchema schema() {
        return schema;
    }

    ByteString encode(byte[] line) {
        try (JsonParser parser = JsonValues.FACTORY.createParser(line)) {
            parser.nextToken();
            return record(slots, parser, line);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every type must be declared inside the root. Made-up names have a capital, so that no column's can equal one. */
    private static Map<String, Slot> declare(
            List<Column> columns, DescriptorProto.Builder message, DescriptorProto.Builder root) {
        Map<String, Slot> slots = new HashMap<>();
        for (Column column : columns) {
            if (column.type() == ColumnType.OTHER) {
                continue;
            }
            int number = slots.size() + 1;
            String name = column.name().toLowerCase(Locale.ROOT);
            FieldDescriptorProto.Builder field = message.addFieldBuilder()
                    .setName(name)
                    .setNumber(number)
                    .setType(typeOf(column.type()))
                    .setLabel(
                            column.repeated()
                                    ? FieldDescriptorProto.Label.LABEL_REPEATED
                                    : FieldDescriptorProto.Label.LABEL_OPTIONAL);
            if (!IDENTIFIER.matcher(column.name()).matches()) {
                field.setName("Column" + number)
                        .getOptionsBuilder()
                        .setExtension(AnnotationsProto.columnName, column.name());
            }
            Map<String, Slot> fields = Map.of();
            if (column.type() == ColumnType.RECORD) {
                field.setTypeName("Record" + root.getNestedTypeCount());
                fields = declare(column.fields(), root.addNestedTypeBuilder().setName(field.getTypeName()), root);
            }
            slots.put(name, new Slot(number, column.type(), column.repeated(), fields));
        }
        return slots;
    }

    private static FieldDescriptorProto.Type typeOf(ColumnType type) {
        return switch (type) {
            case INT64, TIMESTAMP -> FieldDescriptorProto.Type.TYPE_INT64;
            case FLOAT64 -> FieldDescriptorProto.Type.TYPE_DOUBLE;
            case BOOL -> FieldDescriptorProto.Type.TYPE_BOOL;
            case BYTES -> FieldDescriptorProto.Type.TYPE_BYTES;
            case RECORD -> FieldDescriptorProto.Type.TYPE_MESSAGE;
            default -> FieldDescriptorProto.Type.TYPE_STRING;
        };
    }

    private static ByteString record(Map<String, Slot> slots, JsonParser parser, byte[] line) throws IOException {
        ByteString.Output bytes = ByteString.newOutput(BUFFER);
        CodedOutputStream out = CodedOutputStream.newInstance(bytes, BUFFER);
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            Slot slot = slots.get(name.toLowerCase(Locale.ROOT));
            if (slot == null) {
                throw new IllegalArgumentException("A row was not encoded for these columns: it has " + name);
            } else if (parser.nextToken() == JsonToken.VALUE_NULL) {
                continue;
            } else if (!slot.repeated()) {
                value(slot, parser, line, out);
                continue;
            }
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                value(slot, parser, line, out);
            }
        }
        out.flush();
        return bytes.toByteString();
    }

    /** A number may be quoted, as one is that a double cannot hold, or that JSON cannot spell. */
    private static void value(Slot slot, JsonParser parser, byte[] line, CodedOutputStream out) throws IOException {
        int number = slot.number();
        switch (slot.type()) {
            case INT64 -> out.writeInt64(number, Long.parseLong(parser.getText()));
            case FLOAT64 -> out.writeDouble(number, Double.parseDouble(parser.getText()));
            case BOOL -> out.writeBool(number, parser.getBooleanValue());
            case TIMESTAMP ->
                out.writeInt64(
                        number, Times.micros(Times.parse(parser.getText()).orElseThrow()));
            case BYTES -> out.writeByteArray(number, parser.getBinaryValue());
            case RECORD -> out.writeBytes(number, record(slot.fields(), parser, line));
            case JSON -> out.writeString(number, asWritten(parser, line));
            default -> out.writeString(number, parser.getText());
        }
    }

    /** The value's own text, since parsing and writing it again could round a number. */
    private static String asWritten(JsonParser parser, byte[] line) throws IOException {
        if (parser.currentToken().isNumeric() || parser.currentToken().isBoolean()) {
            return parser.getText();
        }
        int start = (int) parser.currentTokenLocation().getByteOffset();
        parser.skipChildren().finishToken();
        return new String(line, start, (int) parser.currentLocation().getByteOffset() - start, UTF_8);
    }
}
