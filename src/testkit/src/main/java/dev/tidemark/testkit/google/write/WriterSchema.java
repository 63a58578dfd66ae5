package dev.tidemark.testkit.google.write;

import static com.google.protobuf.Descriptors.FieldDescriptor.Type.BOOL;
import static com.google.protobuf.Descriptors.FieldDescriptor.Type.BYTES;
import static com.google.protobuf.Descriptors.FieldDescriptor.Type.DOUBLE;
import static com.google.protobuf.Descriptors.FieldDescriptor.Type.FLOAT;
import static com.google.protobuf.Descriptors.FieldDescriptor.Type.INT32;
import static com.google.protobuf.Descriptors.FieldDescriptor.Type.INT64;
import static com.google.protobuf.Descriptors.FieldDescriptor.Type.MESSAGE;
import static com.google.protobuf.Descriptors.FieldDescriptor.Type.STRING;

import com.google.cloud.bigquery.storage.v1.AnnotationsProto;
import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.rpc.Code;
import dev.tidemark.testkit.google.table.Field;
import dev.tidemark.testkit.google.table.JsonText;
import dev.tidemark.testkit.google.table.Kind;
import dev.tidemark.testkit.google.table.Scalars;
import dev.tidemark.testkit.google.table.Sql;
import dev.tidemark.testkit.google.table.Times;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The message type that a connection declared for its rows, held against a table's columns. */
final class WriterSchema {
    private final Descriptor root;
    private final String stream;

    /** For each message type, its fields by the lower-case name of their column. */
    private final Map<Descriptor, Map<String, FieldDescriptor>> byColumn = new HashMap<>();

    WriterSchema(DescriptorProto declared, String stream) {
        this.stream = stream;
        try {
            FileDescriptorProto file =
                    FileDescriptorProto.newBuilder().addMessageType(declared).build();
            root = FileDescriptor.buildFrom(file, new FileDescriptor[0])
                    .getMessageTypes()
                    .get(0);
        } catch (DescriptorValidationException e) {
            throw Refusals.invalid("Invalid proto schema: " + e.getMessage(), stream);
        }
    }

    /** Ends the connection unless every field has a column that takes its type. */
    void requireFits(List<Field> columns) {
        List<String> extra = new ArrayList<>();
        compare(root, columns, "", extra);
        if (!extra.isEmpty()) {
            throw Refusals.ending(Refusals.of(
                    Code.INVALID_ARGUMENT,
                    StorageErrorCode.SCHEMA_MISMATCH_EXTRA_FIELDS,
                    "Input schema has more fields than BigQuery schema, extra fields: '" + String.join(",", extra)
                            + "'",
                    stream));
        }
    }

    /** The row in the form of {@link Sql#toJson}. Throws {@link IllegalArgumentException} for a bad one. */
    String accept(ByteString row, List<Field> columns) {
        try {
            return record(DynamicMessage.parseFrom(root, row), columns);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException("The row cannot be parsed: " + e.getMessage(), e);
        }
    }

    private void compare(Descriptor message, List<Field> columns, String path, List<String> extra) {
        fieldsOf(message).forEach((name, field) -> {
            int index = Field.indexOf(columns, name);
            if (index < 0) {
                extra.add(path + name);
                return;
            }
            Field column = columns.get(index);
            if (column.repeated() != field.isRepeated()
                    || !typesFor(column.kind()).contains(field.getType())) {
                throw Refusals.invalid(
                        "The proto field mismatched with BigQuery field at " + path + name + ", the proto field type "
                                + field.getType() + ", BigQuery field type "
                                + column.kind().restName(),
                        stream);
            } else if (column.kind() == Kind.STRUCT) {
                compare(field.getMessageType(), column.fields(), path + name + ".", extra);
            }
        });
    }

    /** A part of what Google lists. Wrappers, enums, unsigned numbers and packed times and decimals are left out. */
    private static Set<FieldDescriptor.Type> typesFor(Kind kind) {
        return switch (kind) {
            case BOOL -> Set.of(BOOL);
            case BYTES -> Set.of(BYTES);
            case INT64, TIMESTAMP -> Set.of(INT32, INT64);
            case FLOAT64 -> Set.of(DOUBLE, FLOAT);
            case DATE, NUMERIC, BIGNUMERIC -> Set.of(INT32, INT64, STRING);
            case STRING, JSON, GEOGRAPHY, DATETIME, TIME, INTERVAL -> Set.of(STRING);
            case STRUCT -> Set.of(MESSAGE);
        };
    }

    private Map<String, FieldDescriptor> fieldsOf(Descriptor message) {
        return byColumn.computeIfAbsent(message, unseen -> {
            Map<String, FieldDescriptor> fields = new HashMap<>();
            for (FieldDescriptor field : message.getFields()) {
                if (fields.put(columnOf(field.toProto()).toLowerCase(Locale.ROOT), field) != null) {
                    throw Refusals.invalid("Two fields name the column " + columnOf(field.toProto()), stream);
                }
            }
            return fields;
        });
    }

    /** The request was parsed without Google's extensions, so the annotation is among the unknown fields. */
    private static String columnOf(FieldDescriptorProto field) {
        return field
                .getOptions()
                .getUnknownFields()
                .getField(AnnotationsProto.COLUMN_NAME_FIELD_NUMBER)
                .getLengthDelimitedList()
                .stream()
                .findFirst()
                .map(ByteString::toStringUtf8)
                .orElse(field.getName());
    }

    private String record(Message message, List<Field> columns) {
        if (!message.getUnknownFields().asMap().isEmpty()) {
            throw new IllegalArgumentException("The row has a field that the writer's schema lacks");
        }
        Map<String, FieldDescriptor> fields = fieldsOf(message.getDescriptorForType());
        return "{"
                + Sql.each(
                        columns,
                        (column, i) -> "\"f" + i + "\":"
                                + cell(message, fields.get(column.name().toLowerCase(Locale.ROOT)), column))
                + "}";
    }

    private String cell(Message message, FieldDescriptor field, Field column) {
        if (column.repeated()) {
            List<?> elements = field == null ? List.of() : (List<?>) message.getField(field);
            return "[" + Sql.each(elements, (element, i) -> value(element, column)) + "]";
        } else if (field != null && message.hasField(field)) {
            return value(message.getField(field), column);
        } else if (column.mode() == Field.Mode.REQUIRED) {
            throw new IllegalArgumentException("Field value of " + column.name() + " cannot be empty.");
        }
        return "null";
    }

    private String value(Object value, Field column) {
        if (value instanceof Message record) {
            return record(record, column.fields());
        }
        try {
            Object held = held(value, column.kind());
            String text = held instanceof BigDecimal number ? number.toPlainString() : held.toString();
            return JsonText.quote(
                    column.digits() == null ? text : column.digits().fit(text));
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new IllegalArgumentException("Invalid value for the field " + column.name() + ": " + value, e);
        }
    }

    private static Object held(Object value, Kind kind) {
        if (value instanceof ByteString bytes) {
            return HexFormat.of().formatHex(bytes.toByteArray());
        } else if (value instanceof Number number && kind == Kind.TIMESTAMP) {
            return Times.inRange(number.longValue());
        } else if (value instanceof Number number && kind == Kind.DATE) {
            return Times.inRange(Math.multiplyExact(number.longValue(), Times.DAY)) / Times.DAY;
        }
        return Scalars.parse(kind, value.toString());
    }
}
