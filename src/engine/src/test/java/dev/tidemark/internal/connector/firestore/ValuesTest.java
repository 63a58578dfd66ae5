package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.firestore.v1.ArrayValue;
import com.google.firestore.v1.MapValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.tidemark.internal.connector.firestore.client.Protos;
import dev.tidemark.internal.connector.firestore.client.Values;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** What the local servers never send, but the API allows. */
class ValuesTest {
    private static final String ROOT = "projects/p/databases/d/documents";
    private static final UnknownFieldSet NEWER = UnknownFieldSet.newBuilder()
            .addField(
                    99,
                    UnknownFieldSet.Field.newBuilder()
                            .addLengthDelimited(ByteString.copyFromUtf8("new"))
                            .build())
            .build();

    private final Values values = new Values(ROOT);

    @Test
    void fieldsOfANewerApiAreSkipped() {
        var nested = Protos.NULL.toBuilder()
                .setArrayValue(ArrayValue.newBuilder()
                        .setUnknownFields(NEWER)
                        .addValues(Protos.integer(0))
                        .addValues(Protos.text("")))
                .setUnknownFields(NEWER);
        var grid = Protos.NULL.toBuilder().setArrayValue(ArrayValue.newBuilder().addValues(nested));
        var map = Protos.NULL.toBuilder()
                .setMapValue(MapValue.newBuilder().setUnknownFields(NEWER).putFields("grid", grid.build()));
        ByteString encoded = com.google.firestore.v1.Document.newBuilder()
                .setName(ROOT + "/a/b")
                .putFields("", map.build())
                .setCreateTime(Protos.timestamp(1))
                .setUpdateTime(Protos.timestamp(2_000_001))
                .setUnknownFields(NEWER)
                .build()
                .toByteString();

        assertThat(values.document(encoded, Instant.EPOCH))
                .isEqualTo(new Document("a/b", "b", 2_000_001L, Instant.EPOCH, (Value.Struct)
                        JsonValues.parse("{\"\":{\"grid\":[[0,\"\"]]}}")));
        assertThatThrownBy(() -> values.document(encoded.substring(0, 50), Instant.EPOCH))
                .hasMessageContaining("cannot be decoded");
    }

    @Test
    void aTypeOfANewerApiIsRefusedAndNotLost() {
        var unknown = com.google.firestore.v1.Value.newBuilder()
                .setUnknownFields(NEWER)
                .build();

        assertThatThrownBy(() -> values.value(unknown)).hasMessageContaining("Update Tidemark");
    }

    @Test
    void aReferenceIntoAnotherDatabaseStaysWhole() {
        String name = "projects/p/databases/other/documents/a/b";

        assertThat(values.value(Protos.reference(name))).isEqualTo(new Value.Text(name));
    }
}
