package dev.tidemark.testkit.google.grpc;

import com.google.protobuf.Any;
import com.google.protobuf.util.Durations;
import com.google.rpc.RetryInfo;
import dev.tidemark.testkit.google.http.ApiError;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.protobuf.StatusProto;
import java.time.Duration;

/** The stand-in's refusals as gRPC gives them. */
public final class Statuses {
    private Statuses() {}

    /** The delay stands both in the details and in a trailer of its own, as clients differ in where they look. */
    public static StatusRuntimeException exhausted(Duration retryDelay) {
        RetryInfo retry = RetryInfo.newBuilder()
                .setRetryDelay(Durations.fromNanos(retryDelay.toNanos()))
                .build();
        StatusRuntimeException failure = StatusProto.toStatusRuntimeException(com.google.rpc.Status.newBuilder()
                .setCode(Status.Code.RESOURCE_EXHAUSTED.value())
                .setMessage("Exceeded rate limits: injected fault")
                .addDetails(Any.pack(retry))
                .build());
        failure.getTrailers().put(ProtoUtils.keyForProto(retry), retry);
        return failure;
    }

    public static StatusRuntimeException onStream(Status status, String stream, String problem) {
        return status.withDescription("there was an error operating on '" + stream + "': " + problem)
                .asRuntimeException();
    }

    static StatusRuntimeException of(Throwable failure) {
        if (failure instanceof StatusRuntimeException known) {
            return known;
        }
        ApiError error = ApiError.of(failure);
        return status(error)
                .withDescription("request failed: " + error.getMessage())
                .asRuntimeException();
    }

    private static Status status(ApiError error) {
        return switch (error.reason()) {
            case "notImplemented", "standInFailure" -> Status.UNIMPLEMENTED;
            case "quotaExceeded", "rateLimitExceeded" -> Status.RESOURCE_EXHAUSTED;
            default ->
                switch (error.status()) {
                    case 400 -> Status.INVALID_ARGUMENT;
                    case 401 -> Status.UNAUTHENTICATED;
                    case 403 -> Status.PERMISSION_DENIED;
                    case 404 -> Status.NOT_FOUND;
                    case 429 -> Status.RESOURCE_EXHAUSTED;
                    case 502, 503 -> Status.UNAVAILABLE;
                    case 504 -> Status.DEADLINE_EXCEEDED;
                    default -> Status.INTERNAL;
                };
        };
    }
}
