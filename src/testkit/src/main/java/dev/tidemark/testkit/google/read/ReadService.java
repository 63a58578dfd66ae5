package dev.tidemark.testkit.google.read;

import com.google.cloud.bigquery.storage.v1.BigQueryReadGrpc;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.grpc.Dispatcher;
import dev.tidemark.testkit.google.http.Effect;
import dev.tidemark.testkit.google.table.Catalog;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;

/** The methods of the Storage Read API. */
public final class ReadService extends BigQueryReadGrpc.BigQueryReadImplBase {
    private final Catalog catalog;
    private final Sessions sessions;
    private final Dispatcher dispatcher;

    public ReadService(Catalog catalog, Dispatcher dispatcher) {
        this.catalog = catalog;
        this.sessions = new Sessions(catalog);
        this.dispatcher = dispatcher;
    }

    @Override
    public void createReadSession(CreateReadSessionRequest request, StreamObserver<ReadSession> client) {
        ReadSession wanted = request.getReadSession();
        if (Dispatcher.refusesUnrouted("read_session.table", wanted.getTable(), client)) {
            return;
        }
        String details =
                wanted.getTable() + " fields=" + wanted.getReadOptions().getSelectedFieldsList() + " filter="
                        + wanted.getReadOptions().getRowRestriction() + " streams=" + request.getMaxStreamCount();
        dispatcher.answer(
                Dispatcher.request(Call.READ_SESSION, request.getParent(), details, false),
                client,
                () -> sessions.create(request));
    }

    @Override
    public void readRows(ReadRowsRequest request, StreamObserver<ReadRowsResponse> client) {
        String stream = request.getReadStream();
        if (Dispatcher.refusesUnrouted("read_stream", stream, client)) {
            return;
        }
        Delivery delivery = new Delivery(catalog, (ServerCallStreamObserver<ReadRowsResponse>) client);
        dispatcher.serve(
                Dispatcher.request(Call.READ_ROWS, stream, "offset=" + request.getOffset(), false), client, effects -> {
                    delivery.send(
                            sessions.stream(stream), request.getOffset(), Effect.only(Effect.MidStream.class, effects));
                    Dispatcher.afterWork(effects);
                });
    }

    /** Forgets every session. */
    public void clear() {
        sessions.clear();
    }
}
