package dev.tidemark.testkit.google;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.gax.core.NoCredentialsProvider;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteSettings;
import com.google.cloud.bigquery.storage.v1.CreateWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.Exceptions;
import com.google.cloud.bigquery.storage.v1.JsonStreamWriter;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.protobuf.ByteString;
import com.google.protobuf.Int64Value;
import dev.tidemark.testkit.google.grpc.Routing;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.stub.BlockingClientCall;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.json.JSONArray;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The Write API as Google's own writer and a bare stub see it, neither of which Tidemark uses. */
class WriteApiTest {
    private static final String TABLE = "projects/demo-tidemark/datasets/raw/tables/t";
    private static final WriteStream COMMITTED =
            WriteStream.newBuilder().setType(WriteStream.Type.COMMITTED).build();

    private final GoogleServer server = GoogleServer.shared();
    private BigQueryWriteClient client;
    private ManagedChannel bare;

    @BeforeEach
    void connect() throws IOException {
        server.reset();
        server.execute(
                "CREATE TABLE raw.t (value INT64, day DATE, `größe` STRUCT<cm ARRAY<FLOAT64>>) PARTITION BY day");
        String address = server.storageEndpoint().getAuthority();
        bare = ManagedChannelBuilder.forTarget(address).usePlaintext().build();
        client = BigQueryWriteClient.create(BigQueryWriteSettings.newBuilder()
                .setEndpoint(address)
                .setCredentialsProvider(NoCredentialsProvider.create())
                .setTransportChannelProvider(BigQueryWriteSettings.defaultGrpcTransportProviderBuilder()
                        .setChannelConfigurator(builder -> builder.usePlaintext())
                        .build())
                .build());
    }

    @AfterEach
    void disconnect() {
        client.shutdownNow();
        bare.shutdownNow();
    }

    @Test
    void googlesWriterUnderstandsEveryAnswer() throws Exception {
        WriteStream stream = client.createWriteStream(TABLE, COMMITTED);
        JSONArray row = new JSONArray("[{'value': 1, 'größe': {'cm': [1.5]}}]");
        try (JsonStreamWriter writer = JsonStreamWriter.newBuilder(stream.getName(), stream.getTableSchema(), client)
                .build()) {
            assertThat(writer.append(row, 0).get().hasAppendResult()).isTrue();
            assertThatThrownBy(writer.append(row, 0)::get).hasCauseInstanceOf(Exceptions.OffsetAlreadyExists.class);
            assertThatThrownBy(writer.append(row, 2)::get).hasCauseInstanceOf(Exceptions.OffsetOutOfRange.class);
            assertThatThrownBy(writer.append(new JSONArray("[{'value': 2}, {'day': 0}]"), 1)::get)
                    .cause()
                    .isInstanceOfSatisfying(
                            Exceptions.AppendSerializtionError.class,
                            e -> assertThat(e.getRowIndexToErrorMessage()).containsOnlyKeys(1));

            server.execute("ALTER TABLE raw.t ADD COLUMN note STRING");
            assertThat(writer.append(row, 1).get().hasUpdatedSchema()).isFalse();
            server.advanceClock(Duration.ofMinutes(2));
            assertThat(writer.append(row, 2).get().getUpdatedSchema().getFieldsCount())
                    .isEqualTo(4);

            assertThat(client.finalizeWriteStream(stream.getName()).getRowCount())
                    .isEqualTo(3);
            assertThatThrownBy(writer.append(row, 3)::get)
                    .hasCauseInstanceOf(Exceptions.StreamFinalizedException.class);
        }
        assertThat(server.query("SELECT `größe`.cm FROM raw.t")).hasSize(3).containsOnly(Map.of("cm", List.of(1.5)));
    }

    @Test
    void namesHeadersAndSizesAreChecked() throws Exception {
        WriteStream stream = client.createWriteStream(TABLE, COMMITTED);
        assertThat(client.getWriteStream(stream.getName()))
                .returns("us", WriteStream::getLocation)
                .returns(false, WriteStream::hasTableSchema);
        assertThatThrownBy(() -> client.getWriteStream(TABLE + "/streams/does-not-exist"))
                .hasMessageContaining("INVALID_ARGUMENT: Invalid stream name.");
        assertThatThrownBy(() -> client.finalizeWriteStream(TABLE + "/streams/_default"))
                .hasMessageContaining("NOT_FOUND");
        assertThatThrownBy(() -> BigQueryWriteGrpc.newBlockingStub(bare)
                        .createWriteStream(CreateWriteStreamRequest.newBuilder()
                                .setParent(TABLE)
                                .build()))
                .hasMessageContaining("Cannot route");
        server.createDataset(GoogleServer.PROJECT, "far", "EU");
        server.execute("CREATE TABLE far.t (value INT64)");
        WriteStream far = client.createWriteStream(TABLE.replace("raw", "far"), COMMITTED);
        assertThatThrownBy(() -> append(far, "other", Int64Value.of(1).toByteString()))
                .hasMessageContaining("Cannot route");
        assertThatThrownBy(() -> append(stream, stream.getName(), ByteString.copyFrom(new byte[20_000_000])))
                .hasMessageContaining("too large");

        server.execute("DROP TABLE raw.t; CREATE TABLE raw.t (value INT64)");
        assertThatThrownBy(() -> client.finalizeWriteStream(stream.getName())).hasMessageContaining("NOT_FOUND");
        assertThatThrownBy(() -> client.createWriteStream(TABLE, COMMITTED)).hasMessageContaining("NOT_FOUND");
        server.advanceClock(Duration.ofMinutes(2));
        WriteStream idle = client.createWriteStream(TABLE, COMMITTED);
        server.advanceClock(Duration.ofDays(3));
        assertThatThrownBy(() -> client.finalizeWriteStream(idle.getName())).hasMessageContaining("NOT_FOUND");
    }

    @Test
    void theBufferHoldsBackOnlyTheFreshRows() throws Exception {
        server.execute("INSERT raw.t (value) VALUES (1), (2)");
        WriteStream stream = client.createWriteStream(TABLE, COMMITTED);
        append(stream, stream.getName(), Int64Value.of(3).toByteString());
        assertThat(server.bill().streamedBytes()).isEqualTo(2);
        String deleteFresh = "BEGIN; DELETE raw.t WHERE value = 3; COMMIT";

        server.execute("BEGIN; DELETE raw.t WHERE value = 1; COMMIT; CREATE TABLE raw.copied COPY raw.t");
        assertThat(server.query("SELECT value FROM raw.copied")).containsExactly(Map.of("value", 2L));
        assertThatThrownBy(() -> server.execute(deleteFresh)).hasMessageContaining("streaming buffer");
        assertThatThrownBy(() -> server.execute("TRUNCATE TABLE raw.t")).hasMessageContaining("streaming buffer");

        server.advanceClock(Duration.ofMinutes(30));
        server.execute(deleteFresh);
        assertThatThrownBy(() -> server.execute("ALTER TABLE raw.t RENAME TO u"))
                .hasMessageContaining("streaming data");
        server.advanceClock(Duration.ofHours(5));
        server.execute("ALTER TABLE raw.t RENAME TO u");
        assertThat(server.query("SELECT value FROM raw.u")).containsExactly(Map.of("value", 2L));
    }

    private AppendRowsResponse append(WriteStream stream, String routedTo, ByteString row) throws Exception {
        AppendRowsRequest.Builder request = AppendRowsRequest.newBuilder().setWriteStream(stream.getName());
        request.getProtoRowsBuilder()
                .getWriterSchemaBuilder()
                .setProtoDescriptor(Int64Value.getDescriptor().toProto());
        request.getProtoRowsBuilder().getRowsBuilder().addSerializedRows(row);
        BlockingClientCall<AppendRowsRequest, AppendRowsResponse> call = BigQueryWriteGrpc.newBlockingV2Stub(bare)
                .withInterceptors(Routing.sending("write_stream", routedTo))
                .appendRows();
        call.write(request.build());
        return call.read();
    }
}
