package dev.tidemark.testkit.google.read;

import com.google.cloud.bigquery.storage.v1.BigQueryReadGrpc;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.LoggedRequest;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Disconnect;
import dev.tidemark.testkit.google.http.Effect;
import dev.tidemark.testkit.google.table.Catalog;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;

/** The gRPC methods: each logs its request, lets faults strike, and works on a thread of its own. */
final class ReadService extends BigQueryReadGrpc.BigQueryReadImplBase {
    private final Catalog catalog;
    private final Sessions sessions;
    private final Function<LoggedRequest, List<Effect>> admission;
    private final Executor threads;

    ReadService(Catalog catalog, Sessions sessions, Function<LoggedRequest, List<Effect>> admission, Executor threads) {
        this.catalog = catalog;
        this.sessions = sessions;
        this.admission = admission;
        this.threads = threads;
    }

    @Override
    public void createReadSession(CreateReadSessionRequest request, StreamObserver<ReadSession> client) {
        ReadSession wanted = request.getReadSession();
        if (refusesUnrouted("read_session.table", wanted.getTable(), client)) {
            return;
        }
        String details =
                wanted.getTable() + " fields=" + wanted.getReadOptions().getSelectedFieldsList() + " filter="
                        + wanted.getReadOptions().getRowRestriction() + " streams=" + request.getMaxStreamCount();
        serve(Call.READ_SESSION, request.getParent(), details, client, effects -> {
            ReadSession session = sessions.create(request);
            Effect.only(Effect.After.class, effects)
                    .forEach(effect -> effect.hook().run());
            client.onNext(session);
        });
    }

    @Override
    public void readRows(ReadRowsRequest request, StreamObserver<ReadRowsResponse> client) {
        if (refusesUnrouted("read_stream", request.getReadStream(), client)) {
            return;
        }
        Delivery delivery = new Delivery(catalog, (ServerCallStreamObserver<ReadRowsResponse>) client);
        serve(Call.READ_ROWS, request.getReadStream(), "offset=" + request.getOffset(), client, effects -> {
            delivery.send(
                    sessions.stream(request.getReadStream()),
                    request.getOffset(),
                    Effect.only(Effect.MidStream.class, effects));
            Effect.only(Effect.After.class, effects)
                    .forEach(effect -> effect.hook().run());
        });
    }

    private static boolean refusesUnrouted(String parameter, String resource, StreamObserver<?> client) {
        boolean unrouted = !Routing.names(parameter, resource);
        if (unrouted) {
            client.onError(
                    Statuses.of(ApiError.invalid("Cannot route: x-goog-request-params does not give " + parameter)));
        }
        return unrouted;
    }

    private void serve(Call call, String path, String details, StreamObserver<?> client, Consumer<List<Effect>> work) {
        CountDownLatch release = catalog.controls().release();
        List<Effect> effects = admission.apply(new LoggedRequest(call, "POST", path, path + " " + details, false));
        threads.execute(() -> {
            try {
                Effect.only(Effect.Before.class, effects)
                        .forEach(effect -> effect.hook().run());
                if (effects.contains(new Effect.Hang())) {
                    Uninterruptibles.awaitUninterruptibly(release);
                    throw new Disconnect();
                }
                work.accept(effects);
                client.onCompleted();
            } catch (Disconnect e) {
                client.onError(Status.UNAVAILABLE.asRuntimeException());
            } catch (RuntimeException | AssertionError e) {
                StatusRuntimeException failure = Statuses.of(e);
                if (failure.getStatus().isOk()) {
                    client.onCompleted();
                } else {
                    client.onError(failure);
                }
            }
        });
    }
}
