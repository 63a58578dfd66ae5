package dev.tidemark.internal.connector.firestore.client;

import static com.google.firestore.v1.Document.FIELDS_FIELD_NUMBER;
import static com.google.firestore.v1.Document.NAME_FIELD_NUMBER;
import static com.google.firestore.v1.Document.UPDATE_TIME_FIELD_NUMBER;
import static com.google.protobuf.WireFormat.getTagFieldNumber;
import static java.util.Objects.requireNonNullElse;

import com.google.firestore.v1.ArrayValue;
import com.google.firestore.v1.MapValue;
import com.google.firestore.v1.Value.ValueTypeCase;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Timestamp;
import com.google.type.LatLng;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds the engine's documents and values straight from Firestore's encoded messages. */
public final class Values {
    private static final int ENTRY_KEY = 1;
    private static final int ENTRY_VALUE = 2;
    private static final Value VECTOR = new Value.Text("__vector__");

    private final String prefix;

    public Values(String root) {
        prefix = root + "/";
    }

    /** A document's path within this database. The name of one in another database stays whole. */
    public String path(String name) {
        return name.startsWith(prefix) ? name.substring(prefix.length()) : name;
    }

    /** Its map of fields is new, and the caller's to add to. */
    public Document document(ByteString encoded, Instant readAt) {
        String path = "";
        Instant updated = Instant.EPOCH;
        Map<String, Value> fields = new LinkedHashMap<>();
        try {
            CodedInputStream in = encoded.newCodedInput();
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                switch (getTagFieldNumber(tag)) {
                    case NAME_FIELD_NUMBER -> path = path(in.readString());
                    case FIELDS_FIELD_NUMBER -> entry(in, fields);
                    case UPDATE_TIME_FIELD_NUMBER -> updated = instant(in);
                    default -> in.skipField(tag);
                }
            }
        } catch (IOException e) {
            throw Failures.garbled(e);
        }
        return new Document(
                path,
                path.substring(path.lastIndexOf('/') + 1),
                Times.micros(updated),
                readAt,
                new Value.Struct(fields));
    }

    public Value value(com.google.firestore.v1.Value stored) {
        try {
            return content(stored.toByteString().newCodedInput());
        } catch (IOException e) {
            throw Failures.garbled(e);
        }
    }

    static Instant instant(CodedInputStream in) throws IOException {
        int outer = enter(in);
        long seconds = 0;
        int nanos = 0;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            switch (getTagFieldNumber(tag)) {
                case Timestamp.SECONDS_FIELD_NUMBER -> seconds = in.readInt64();
                case Timestamp.NANOS_FIELD_NUMBER -> nanos = in.readInt32();
                default -> in.skipField(tag);
            }
        }
        in.popLimit(outer);
        return Instant.ofEpochSecond(seconds, nanos);
    }

    private void entry(CodedInputStream in, Map<String, Value> fields) throws IOException {
        int outer = enter(in);
        String name = "";
        Value value = Value.NULL;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            switch (getTagFieldNumber(tag)) {
                case ENTRY_KEY -> name = in.readString();
                case ENTRY_VALUE -> value = value(in);
                default -> in.skipField(tag);
            }
        }
        in.popLimit(outer);
        fields.put(name, value);
    }

    private Value value(CodedInputStream in) throws IOException {
        int outer = enter(in);
        Value value = content(in);
        in.popLimit(outer);
        return value;
    }

    private Value content(CodedInputStream in) throws IOException {
        Value value = null;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            switch (requireNonNullElse(
                    ValueTypeCase.forNumber(getTagFieldNumber(tag)), ValueTypeCase.VALUETYPE_NOT_SET)) {
                case NULL_VALUE -> {
                    in.skipField(tag);
                    value = Value.NULL;
                }
                case BOOLEAN_VALUE -> value = new Value.Bool(in.readBool());
                case INTEGER_VALUE -> value = new Value.Int(in.readInt64());
                case DOUBLE_VALUE -> value = new Value.Real(in.readDouble());
                case TIMESTAMP_VALUE -> value = new Value.Time(instant(in));
                case STRING_VALUE -> value = new Value.Text(in.readString());
                case BYTES_VALUE -> value = new Value.Bytes(Base64.getEncoder().encodeToString(in.readByteArray()));
                case REFERENCE_VALUE -> value = new Value.Text(path(in.readString()));
                case GEO_POINT_VALUE -> {
                    LatLng point = LatLng.parseFrom(in.readBytes());
                    value = new Value.Point(point.getLatitude(), point.getLongitude());
                }
                case ARRAY_VALUE -> value = array(in);
                case MAP_VALUE -> value = map(in);
                default -> in.skipField(tag);
            }
        }
        if (value == null) {
            throw CommonCode.SERVICE_ERROR.needsFix(
                    "Firestore sent a type of value that this release of Tidemark does not know.", "Update Tidemark.");
        }
        return value;
    }

    private Value array(CodedInputStream in) throws IOException {
        int outer = enter(in);
        List<Value> items = new ArrayList<>();
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            if (getTagFieldNumber(tag) == ArrayValue.VALUES_FIELD_NUMBER) {
                items.add(value(in));
            } else {
                in.skipField(tag);
            }
        }
        in.popLimit(outer);
        return new Value.Array(items);
    }

    private Value map(CodedInputStream in) throws IOException {
        int outer = enter(in);
        Map<String, Value> fields = new LinkedHashMap<>();
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            if (getTagFieldNumber(tag) == MapValue.FIELDS_FIELD_NUMBER) {
                entry(in, fields);
            } else {
                in.skipField(tag);
            }
        }
        in.popLimit(outer);
        return fields.size() == 2
                        && VECTOR.equals(fields.get("__type__"))
                        && fields.get("value") instanceof Value.Array vector
                ? vector
                : new Value.Struct(fields);
    }

    /** Makes the nested message that follows look like all there is, and returns the limit to restore after it. */
    private static int enter(CodedInputStream in) throws IOException {
        return in.pushLimit(in.readRawVarint32());
    }
}
