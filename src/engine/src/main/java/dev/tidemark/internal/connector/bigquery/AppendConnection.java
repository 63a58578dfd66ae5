package dev.tidemark.internal.connector.bigquery;

import com.google.api.gax.grpc.GrpcCallContext;
import com.google.api.gax.rpc.ClientStream;
import com.google.api.gax.rpc.ResponseObserver;
import com.google.api.gax.rpc.StreamController;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.cloud.bigquery.storage.v1.ProtoSchema;
import com.google.cloud.bigquery.storage.v1.stub.BigQueryWriteStub;
import com.google.common.net.UrlEscapers;
import com.google.protobuf.Int64Value;
import dev.tidemark.internal.support.Workers;
import io.grpc.Status;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One call of {@code AppendRows}, for one stream and one schema. It has no thread, and one request under way at most. */
final class AppendConnection implements AutoCloseable {
    private final String stream;
    private final ProtoSchema schema;
    private final ClientStream<AppendRowsRequest> requests;
    private volatile CompletableFuture<AppendRowsResponse> reply = new CompletableFuture<>();
    private volatile boolean ended;
    private boolean introduced;

    AppendConnection(BigQueryWriteStub stub, String stream, ProtoSchema schema) {
        this.stream = stream;
        this.schema = schema;
        // The client adds this header by itself only to calls with a single request.
        String routing = "write_stream=" + UrlEscapers.urlFormParameterEscaper().escape(stream);
        this.requests = stub.appendRowsCallable()
                .splitCall(
                        new Replies(),
                        GrpcCallContext.createDefault()
                                .withExtraHeaders(Map.of("x-goog-request-params", List.of(routing))));
    }

    /** BigQuery ends a connection that has been idle for some minutes. */
    boolean isOpen() {
        return !ended;
    }

    /** Throws the status with which the connection ended, if it did. */
    AppendRowsResponse send(long offset, ProtoRows rows) {
        AppendRowsRequest.Builder request = AppendRowsRequest.newBuilder().setOffset(Int64Value.of(offset));
        request.getProtoRowsBuilder().setRows(rows);
        if (!introduced) {
            introduced = true;
            request.setWriteStream(stream)
                    .setTraceId("tidemark")
                    .getProtoRowsBuilder()
                    .setWriterSchema(schema);
        }
        CompletableFuture<AppendRowsResponse> awaited = reply;
        requests.send(request.build());
        CompletableFuture<AppendRowsResponse> timed = awaited.copy()
                .orTimeout(WriteChannels.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                        failure instanceof TimeoutException
                                ? Status.DEADLINE_EXCEEDED
                                        .withDescription("No reply came in time.")
                                        .asRuntimeException()
                                : failure));
        return Workers.await(timed);
    }

    @Override
    public void close() {
        requests.closeSendWithError(Status.CANCELLED.asRuntimeException());
    }

    private final class Replies implements ResponseObserver<AppendRowsResponse> {
        @Override
        public void onStart(StreamController controller) {}

        @Override
        public void onResponse(AppendRowsResponse response) {
            CompletableFuture<AppendRowsResponse> awaited = reply;
            reply = new CompletableFuture<>();
            awaited.complete(response);
        }

        @Override
        public void onError(Throwable failure) {
            ended = true;
            reply.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            onError(Status.UNAVAILABLE
                    .withDescription("The connection was closed.")
                    .asRuntimeException());
        }
    }
}
