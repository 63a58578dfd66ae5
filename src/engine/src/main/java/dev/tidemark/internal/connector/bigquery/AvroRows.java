package dev.tidemark.internal.connector.bigquery;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.spi.result.ResultField;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Decodes the rows of one stream into the values that {@link ResultField.Type} names, in the order of the fields. */
final class AvroRows {
    private interface Reader {
        @Nullable
        Object read(BinaryDecoder in) throws IOException;
    }

    private interface RecordReader extends Reader {
        @Override
        @Nullable
        Object[] read(BinaryDecoder in) throws IOException;
    }

    private final RecordReader row;

    AvroRows(List<ResultField> fields, String schema) {
        this.row = record(
                fields,
                new Schema.Parser(NameValidator.NO_VALIDATION)
                        .setValidateDefaults(false)
                        .parse(schema));
    }

    void decode(ByteString block, long rows, Consumer<@Nullable Object[]> visitor) {
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(block.newInput(), null);
        try {
            for (long i = 0; i < rows; i++) {
                visitor.accept(row.read(in));
            }
            if (!in.isEnd()) {
                throw new IOException("The block holds more than its " + rows + " rows");
            }
        } catch (IOException | AvroRuntimeException e) {
            throw CommonCode.SERVICE_ERROR.unavailable(
                    "BigQuery sent rows that cannot be decoded.", "Check any proxy, and try again.", e);
        }
    }

    /** The fields come in the table's order, whichever was asked for. */
    private static RecordReader record(List<ResultField> fields, Schema schema) {
        List<String> names = fields.stream().map(ResultField::name).toList();
        int size = schema.getFields().size();
        requireSame(size == fields.size());
        int[] positions = new int[size];
        Reader[] readers = new Reader[size];
        for (Schema.Field sent : schema.getFields()) {
            int position = names.indexOf(requireNonNullElse(sent.getProp("displayName"), sent.name()));
            requireSame(position >= 0);
            positions[sent.pos()] = position;
            readers[sent.pos()] = reader(fields.get(position), sent.schema());
        }
        return in -> {
            @Nullable Object[] values = new Object[size];
            for (int i = 0; i < size; i++) {
                values[positions[i]] = readers[i].read(in);
            }
            return values;
        };
    }

    private static Reader reader(ResultField field, Schema schema) {
        requireSame(schema.isUnion() || field.repeated() == (schema.getType() == Schema.Type.ARRAY));
        return switch (schema.getType()) {
            case UNION -> nullable(field, schema.getTypes());
            case ARRAY -> array(value(field, schema.getElementType()));
            default -> value(field, schema);
        };
    }

    private static Reader nullable(ResultField field, List<Schema> branches) {
        int present = branches.get(0).getType() == Schema.Type.NULL ? 1 : 0;
        Reader value = reader(field, branches.get(present));
        return in -> in.readIndex() == present ? value.read(in) : null;
    }

    private static Reader array(Reader element) {
        return in -> {
            List<@Nullable Object> elements = new ArrayList<>();
            for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
                for (long i = 0; i < count; i++) {
                    elements.add(element.read(in));
                }
            }
            return elements;
        };
    }

    private static Reader value(ResultField field, Schema schema) {
        requireSame(schema.getType() == avroType(field.type()));
        return switch (field.type()) {
            case BOOL -> BinaryDecoder::readBoolean;
            case INT64, DATE, TIME, TIMESTAMP -> BinaryDecoder::readLong;
            case FLOAT64 -> BinaryDecoder::readDouble;
            case STRING, BYTES, INTERVAL, GEOGRAPHY, JSON -> AvroRows::bytes;
            case DATETIME -> AvroRows::dateTime;
            case NUMERIC, BIGNUMERIC -> decimal(schema);
            case RANGE, RECORD -> record(field.fields(), schema);
        };
    }

    private static Schema.Type avroType(ResultField.Type type) {
        return switch (type) {
            case BOOL -> Schema.Type.BOOLEAN;
            case DATE -> Schema.Type.INT;
            case INT64, TIME, TIMESTAMP -> Schema.Type.LONG;
            case FLOAT64 -> Schema.Type.DOUBLE;
            case STRING, INTERVAL, GEOGRAPHY, JSON, DATETIME -> Schema.Type.STRING;
            case BYTES, NUMERIC, BIGNUMERIC -> Schema.Type.BYTES;
            case RANGE, RECORD -> Schema.Type.RECORD;
        };
    }

    private static Reader decimal(Schema schema) {
        requireSame(schema.getLogicalType() instanceof LogicalTypes.Decimal);
        int scale = ((LogicalTypes.Decimal) schema.getLogicalType()).getScale();
        return in -> new BigDecimal(new BigInteger(bytes(in)), scale);
    }

    private static Long dateTime(BinaryDecoder in) throws IOException {
        return Times.micros(Times.parse(new String(bytes(in), US_ASCII))
                .orElseThrow(() -> new IOException("A DATETIME is not in ISO form")));
    }

    private static byte[] bytes(BinaryDecoder in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > ReadClient.LARGEST_MESSAGE) {
            throw new IOException("A value claims to have " + length + " bytes");
        }
        byte[] bytes = new byte[length];
        in.readFixed(bytes);
        return bytes;
    }

    private static void requireSame(boolean same) {
        if (!same) {
            throw WarehouseCode.CONCURRENT_CHANGE.unavailable(
                    "The columns have changed since the unload began.", "Run the unload again.", null);
        }
    }
}
