package dev.tidemark.testkit.google;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.cloud.bigquery.storage.v1.BigQueryReadGrpc;
import com.google.cloud.bigquery.storage.v1.BigQueryReadGrpc.BigQueryReadBlockingStub;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import dev.tidemark.testkit.google.grpc.Routing;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Reads {@code raw.t} with a bare gRPC stub, which does not retry, and decodes it with Apache's Avro. */
abstract class ReadStandIn extends StandIn {
    static final ManagedChannel CHANNEL = ManagedChannelBuilder.forAddress(
                    SERVER.storageEndpoint().getHost(), SERVER.storageEndpoint().getPort())
            .usePlaintext()
            .build();
    static final BigQueryReadBlockingStub READS = BigQueryReadGrpc.newBlockingStub(CHANNEL);

    static void createNumbers(int rows) {
        SERVER.execute("CREATE TABLE raw.t AS SELECT n FROM UNNEST(GENERATE_ARRAY(1, " + rows + ")) AS n");
    }

    static ReadSession open(int streams) {
        return open(streams, session -> {});
    }

    static ReadSession open(int streams, Consumer<ReadSession.Builder> change) {
        ReadSession.Builder session = ReadSession.newBuilder()
                .setTable("projects/demo-tidemark/datasets/raw/tables/t")
                .setDataFormat(DataFormat.AVRO);
        change.accept(session);
        CreateReadSessionRequest request = CreateReadSessionRequest.newBuilder()
                .setParent("projects/demo-tidemark")
                .setMaxStreamCount(streams)
                .setReadSession(session)
                .build();
        return READS.withInterceptors(Routing.of(request)).createReadSession(request);
    }

    static ReadRowsRequest from(ReadSession session, int stream, long offset) {
        return ReadRowsRequest.newBuilder()
                .setReadStream(session.getStreams(stream).getName())
                .setOffset(offset)
                .build();
    }

    static Iterator<ReadRowsResponse> responses(ReadSession session, int stream, long offset) {
        ReadRowsRequest request = from(session, stream, offset);
        return READS.withInterceptors(Routing.of(request)).readRows(request);
    }

    static Schema schema(ReadSession session) {
        return new Schema.Parser().parse(session.getAvroSchema().getSchema());
    }

    static List<GenericRecord> decode(ReadSession session, ReadRowsResponse response) {
        GenericDatumReader<GenericRecord> reader = new GenericDatumReader<>(schema(session));
        BinaryDecoder bytes = DecoderFactory.get()
                .binaryDecoder(response.getAvroRows().getSerializedBinaryRows().toByteArray(), null);
        List<GenericRecord> rows = new ArrayList<>();
        try {
            while (!bytes.isEnd()) {
                rows.add(reader.read(null, bytes));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    static List<GenericRecord> all(ReadSession session) {
        List<GenericRecord> rows = new ArrayList<>();
        for (int stream = 0; stream < session.getStreamsCount(); stream++) {
            responses(session, stream, 0).forEachRemaining(response -> rows.addAll(decode(session, response)));
        }
        return rows;
    }

    static List<Object> firstColumn(List<GenericRecord> rows) {
        return rows.stream().map(row -> row.get(0)).toList();
    }

    /** The code and the description with which a call ends. */
    static String status(ThrowingCallable call) {
        StatusRuntimeException failure = catchThrowableOfType(StatusRuntimeException.class, call);
        return failure == null ? "OK" : failure.getMessage();
    }
}
