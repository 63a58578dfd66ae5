package dev.tidemark.testkit.google.write;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.rpc.Code;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.grpc.Dispatcher;
import dev.tidemark.testkit.google.grpc.Routing;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Controls;
import dev.tidemark.testkit.google.http.Effect;
import dev.tidemark.testkit.google.http.Latency;
import dev.tidemark.testkit.google.table.Field;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executor;

/** One connection of {@code AppendRows}. Its requests are answered in order. */
final class AppendCall implements StreamObserver<AppendRowsRequest> {
    private static final int LARGEST_REQUEST = 20_000_000;
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(10);

    private final StreamRegistry streams;
    private final Controls controls;
    private final Dispatcher dispatcher;
    private final ServerCallStreamObserver<AppendRowsResponse> client;
    private final Executor inOrder;
    private final List<String> routing = Routing.sent();
    private CommittedStream stream;
    private WriterSchema schema;
    private List<Field> announced;
    private Instant lastRequest;
    private boolean ended;

    AppendCall(
            StreamRegistry streams,
            Controls controls,
            Dispatcher dispatcher,
            ServerCallStreamObserver<AppendRowsResponse> client) {
        this.streams = streams;
        this.controls = controls;
        this.dispatcher = dispatcher;
        this.client = client;
        this.inOrder = MoreExecutors.newSequentialExecutor(dispatcher.threads());
        // A request that has arrived is served even if its client has left, and without a handler the reply would
        // throw.
        client.setOnCancelHandler(() -> {});
    }

    @Override
    public void onNext(AppendRowsRequest request) {
        inOrder.execute(() -> {
            try {
                if (!ended) {
                    client.onNext(serve(request));
                }
            } catch (RuntimeException | AssertionError e) {
                ended = true;
                Dispatcher.fail(client, e);
            }
        });
    }

    @Override
    public void onError(Throwable cancelled) {}

    @Override
    public void onCompleted() {
        inOrder.execute(() -> {
            if (!ended) {
                ended = true;
                client.onCompleted();
            }
        });
    }

    private AppendRowsResponse serve(AppendRowsRequest request) {
        String name = stream == null ? request.getWriteStream() : stream.name();
        String details = "offset=" + request.getOffset().getValue() + " rows="
                + request.getProtoRows().getRows().getSerializedRowsCount();
        List<Effect> effects = dispatcher.admit(Dispatcher.request(Call.APPEND_ROWS, name, details, true));
        if (request.getSerializedSize() > LARGEST_REQUEST) {
            throw Refusals.invalid(
                    "MessageSize is too large. Max allow: " + LARGEST_REQUEST + " Actual: "
                            + request.getSerializedSize(),
                    name);
        } else if (request.hasArrowRows() || name.endsWith("/_default")) {
            throw ApiError.unsupported("Arrow, and the default stream");
        } else if (stream == null) {
            open(request);
        } else if (!request.getWriteStream().isEmpty()
                && !request.getWriteStream().equals(name)) {
            throw Refusals.invalid("Only connections to default streams may change their stream.", name);
        } else if (controls.now().isAfter(lastRequest.plus(LONGEST_SILENCE))) {
            throw Refusals.ending(Refusals.of(
                    Code.ABORTED, "Closing the stream because it has been inactive for 600 seconds.", name));
        }
        controls.spend(Latency.APPEND);
        lastRequest = controls.now();
        List<Field> noticed = stream.noticedSchema();
        schema.requireFits(noticed);
        AppendRowsResponse.Builder response = stream.append(this, request, schema).toBuilder();
        if (!noticed.equals(announced)) {
            announced = noticed;
            response.setUpdatedSchema(StreamRegistry.describe(noticed));
        }
        Dispatcher.afterWork(effects);
        return response.build();
    }

    /** Only the first request's schema counts. */
    private void open(AppendRowsRequest first) {
        String name = first.getWriteStream();
        // A request without the header arrives in the multi-region US.
        if (!routing.contains("write_stream=" + name)
                && !streams.get(name).location().equals("US")) {
            throw Refusals.invalid("Cannot route: x-goog-request-params does not give write_stream.", name);
        } else if (!first.getProtoRows().hasWriterSchema()) {
            throw Refusals.invalid("The first request of a connection must have the writer's schema.", name);
        }
        stream = streams.get(name);
        schema = new WriterSchema(first.getProtoRows().getWriterSchema().getProtoDescriptor(), name);
        announced = stream.noticedSchema();
        stream.connect(this);
    }
}
