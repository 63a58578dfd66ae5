package dev.tidemark.internal.unload;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.spi.result.ResultField;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.jspecify.annotations.Nullable;

/** Takes rows apart for Parquet's writer, as {@link ParquetSchemas} lays them out. */
final class ParquetValues extends WriteSupport<@Nullable Object[]> {
    private final List<ResultField> columns;
    private @Nullable RecordConsumer consumer;

    ParquetValues(List<ResultField> columns) {
        this.columns = columns;
    }

    @Override
    public WriteContext init(ParquetConfiguration unused) {
        return new WriteContext(ParquetSchemas.of(columns), Map.of());
    }

    @Override
    @SuppressWarnings("deprecation") // Abstract, though Parquet calls the other.
    public WriteContext init(Configuration unused) {
        return new WriteContext(ParquetSchemas.of(columns), Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer rowGroup) {
        consumer = rowGroup;
    }

    @Override
    public void write(@Nullable Object[] row) {
        RecordConsumer out = requireNonNull(consumer);
        out.startMessage();
        fields(out, columns, row);
        out.endMessage();
    }

    private static void fields(RecordConsumer out, List<ResultField> fields, @Nullable Object[] values) {
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value != null) {
                ResultField field = fields.get(i);
                out.startField(field.name(), i);
                if (field.repeated()) {
                    list(out, field, (List<?>) value);
                } else {
                    value(out, field, value);
                }
                out.endField(field.name(), i);
            }
        }
    }

    private static void list(RecordConsumer out, ResultField field, List<?> elements) {
        out.startGroup();
        if (!elements.isEmpty()) {
            out.startField(ParquetSchemas.LIST, 0);
            for (Object element : elements) {
                out.startGroup();
                out.startField(ParquetSchemas.ELEMENT, 0);
                value(out, field, element);
                out.endField(ParquetSchemas.ELEMENT, 0);
                out.endGroup();
            }
            out.endField(ParquetSchemas.LIST, 0);
        }
        out.endGroup();
    }

    private static void value(RecordConsumer out, ResultField field, Object value) {
        switch (field.type()) {
            case BOOL -> out.addBoolean((boolean) value);
            case INT64, TIME, DATETIME, TIMESTAMP -> out.addLong((long) value);
            case DATE -> out.addInteger(Math.toIntExact((long) value));
            case FLOAT64 -> out.addDouble((double) value);
            case NUMERIC, BIGNUMERIC -> out.addBinary(Binary.fromConstantByteArray(decimal(field, (BigDecimal) value)));
            case STRING, BYTES, INTERVAL, GEOGRAPHY, JSON ->
                out.addBinary(Binary.fromConstantByteArray((byte[]) value));
            case RANGE, RECORD -> {
                out.startGroup();
                fields(out, field.fields(), (Object[]) value);
                out.endGroup();
            }
        }
    }

    private static byte[] decimal(ResultField field, BigDecimal value) {
        int length = ParquetSchemas.decimalBytes(field);
        if (length == 0) {
            return TextValues.of(field.type(), value).getBytes(US_ASCII);
        }
        byte[] digits = value.setScale(field.scale()).unscaledValue().toByteArray();
        byte[] padded = new byte[length];
        Arrays.fill(padded, (byte) (value.signum() < 0 ? -1 : 0));
        System.arraycopy(digits, 0, padded, length - digits.length, digits.length);
        return padded;
    }
}
