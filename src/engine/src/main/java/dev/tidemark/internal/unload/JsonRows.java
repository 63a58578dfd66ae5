package dev.tidemark.internal.unload;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.tidemark.internal.spi.result.ResultField;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON Lines: an object for each row. */
final class JsonRows implements RowWriter {
    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .rootValueSeparator("")
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    private final List<ResultField> fields;
    private final TextFile file;
    private final JsonGenerator out;

    JsonRows(List<ResultField> fields, TextFile file) throws IOException {
        this.fields = fields;
        this.file = file;
        this.out = JSON.createGenerator(file.stream());
    }

    /** What a line would have for this field. */
    static String text(ResultField field, Object value) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            field(out, field, value);
        }
        return text.toString(StandardCharsets.UTF_8);
    }

    @Override
    public void write(@Nullable Object[] row) throws IOException {
        object(out, fields, row);
        out.writeRaw('\n');
    }

    @Override
    public long size() {
        return file.size(out.getOutputBuffered());
    }

    @Override
    public void finish() throws IOException {
        out.close();
    }

    private static void object(JsonGenerator out, List<ResultField> fields, @Nullable Object[] values)
            throws IOException {
        out.writeStartObject();
        for (int i = 0; i < values.length; i++) {
            ResultField field = fields.get(i);
            Object value = values[i];
            if (value != null) {
                out.writeFieldName(field.name());
                field(out, field, value);
            } else if (field.type() != ResultField.Type.JSON) {
                // A JSON column can hold a null of its own, so only leaving it out says that it holds nothing.
                out.writeNullField(field.name());
            }
        }
        out.writeEndObject();
    }

    private static void field(JsonGenerator out, ResultField field, Object value) throws IOException {
        if (!field.repeated()) {
            value(out, field, value);
            return;
        }
        out.writeStartArray();
        for (Object element : (List<?>) value) {
            value(out, field, element);
        }
        out.writeEndArray();
    }

    private static void value(JsonGenerator out, ResultField field, Object value) throws IOException {
        switch (field.type()) {
            case BOOL -> out.writeBoolean((boolean) value);
            case INT64 -> out.writeNumber((long) value);
            case FLOAT64 -> out.writeNumber((double) value);
            case STRING, INTERVAL, GEOGRAPHY -> out.writeUTF8String((byte[]) value, 0, ((byte[]) value).length);
            // In JSON, a line break can only be white space.
            case JSON ->
                out.writeRawValue(
                        TextValues.of(field.type(), value).replace('\n', ' ').replace('\r', ' '));
            case RANGE, RECORD -> object(out, field.fields(), (Object[]) value);
            default -> out.writeString(TextValues.of(field.type(), value));
        }
    }
}
