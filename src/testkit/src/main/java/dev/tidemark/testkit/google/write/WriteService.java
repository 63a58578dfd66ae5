package dev.tidemark.testkit.google.write;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc;
import com.google.cloud.bigquery.storage.v1.CreateWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamResponse;
import com.google.cloud.bigquery.storage.v1.GetWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.cloud.bigquery.storage.v1.WriteStreamView;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.grpc.Dispatcher;
import dev.tidemark.testkit.google.http.Latency;
import dev.tidemark.testkit.google.table.Catalog;
import dev.tidemark.testkit.google.table.Times;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.Locale;

/** The methods of the Storage Write API that committed streams need. */
public final class WriteService extends BigQueryWriteGrpc.BigQueryWriteImplBase {
    private final Catalog catalog;
    private final StreamRegistry streams;
    private final Dispatcher dispatcher;

    public WriteService(Catalog catalog, Dispatcher dispatcher) {
        this.catalog = catalog;
        this.streams = new StreamRegistry(catalog);
        this.dispatcher = dispatcher;
    }

    @Override
    public void createWriteStream(CreateWriteStreamRequest request, StreamObserver<WriteStream> client) {
        String table = request.getParent();
        if (Dispatcher.refusesUnrouted("parent", table, client)) {
            return;
        }
        dispatcher.answer(Dispatcher.request(Call.CREATE_WRITE_STREAM, table, "", true), client, () -> {
            catalog.controls().spend(Latency.STREAM);
            CommittedStream stream =
                    streams.create(table, request.getWriteStream().getType());
            return describe(stream)
                    .setTableSchema(StreamRegistry.describe(stream.noticedSchema()))
                    .build();
        });
    }

    @Override
    public void getWriteStream(GetWriteStreamRequest request, StreamObserver<WriteStream> client) {
        String name = request.getName();
        if (Dispatcher.refusesUnrouted("name", name, client)) {
            return;
        }
        dispatcher.answer(Dispatcher.request(Call.GET_WRITE_STREAM, name, "", false), client, () -> {
            if (name.endsWith("/_default")) {
                return WriteStream.newBuilder()
                        .setName(name)
                        .setType(WriteStream.Type.COMMITTED)
                        .setLocation(streams.locationOfDefault(name).toLowerCase(Locale.ROOT))
                        .build();
            }
            CommittedStream stream = streams.get(name);
            stream.table();
            WriteStream.Builder reply =
                    describe(stream).setLocation(stream.location().toLowerCase(Locale.ROOT));
            if (request.getView() == WriteStreamView.FULL) {
                reply.setTableSchema(StreamRegistry.describe(stream.noticedSchema()));
            }
            return reply.build();
        });
    }

    @Override
    public StreamObserver<AppendRowsRequest> appendRows(StreamObserver<AppendRowsResponse> client) {
        return new AppendCall(
                streams, catalog.controls(), dispatcher, (ServerCallStreamObserver<AppendRowsResponse>) client);
    }

    @Override
    public void finalizeWriteStream(
            FinalizeWriteStreamRequest request, StreamObserver<FinalizeWriteStreamResponse> client) {
        String name = request.getName();
        if (Dispatcher.refusesUnrouted("name", name, client)) {
            return;
        }
        dispatcher.answer(Dispatcher.request(Call.FINALIZE_WRITE_STREAM, name, "", true), client, () -> {
            catalog.controls().spend(Latency.STREAM);
            return FinalizeWriteStreamResponse.newBuilder()
                    .setRowCount(streams.get(name).finish())
                    .build();
        });
    }

    /** Forgets every stream. */
    public void clear() {
        streams.clear();
    }

    private static WriteStream.Builder describe(CommittedStream stream) {
        Timestamp created = Timestamps.fromMicros(Times.micros(stream.created()));
        return WriteStream.newBuilder()
                .setName(stream.name())
                .setType(WriteStream.Type.COMMITTED)
                .setCreateTime(created)
                .setCommitTime(created);
    }
}
