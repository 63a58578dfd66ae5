package dev.tidemark.internal.connector.bigquery;

import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.RowError;
import com.google.cloud.bigquery.storage.v1.StorageError;
import com.google.common.base.Throwables;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.google.NetworkErrors;
import dev.tidemark.internal.connector.google.TokenFaults;
import dev.tidemark.internal.spi.warehouse.AppendOutcome;
import dev.tidemark.internal.support.Words;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells the Storage Write API's answers from its failures, and sorts those by who can end them. */
final class WriteErrors {
    private static final String SERVICE = "BigQuery's Storage Write API";

    private final NetworkErrors network;

    WriteErrors(@Nullable URI endpoint) {
        this.network = new NetworkErrors(SERVICE + (endpoint == null ? "" : " at " + endpoint));
    }

    void reached() {
        network.reached();
    }

    /** An error in a response, as if it had ended the call. BigQuery uses both ways for the same causes. */
    static RuntimeException of(AppendRowsResponse response) {
        com.google.rpc.Status.Builder error = response.getError().toBuilder();
        response.getRowErrorsList().stream()
                .findFirst()
                .map(RowError::getMessage)
                .ifPresent(error::setMessage);
        return StatusProto.toStatusRuntimeException(error.build());
    }

    /** Empty if it is a failure. Google promises a code in the details no more than its words, so both count. */
    static Optional<AppendOutcome> outcome(RuntimeException failure) {
        Status status = Status.fromThrowable(failure);
        String said = String.valueOf(status.getDescription());
        StorageError.StorageErrorCode detail = detail(failure);
        if (detail == StorageError.StorageErrorCode.STREAM_FINALIZED || said.startsWith("Stream has been finalized")) {
            return Optional.of(AppendOutcome.FINALIZED);
        } else if (detail == StorageError.StorageErrorCode.SCHEMA_MISMATCH_EXTRA_FIELDS
                || said.startsWith("Input schema has more fields")) {
            return Optional.of(AppendOutcome.SCHEMA_NOT_NOTICED);
        } else if (detail == StorageError.StorageErrorCode.STREAM_NOT_FOUND) {
            return Optional.of(AppendOutcome.STREAM_GONE);
        }
        return switch (status.getCode()) {
            case ALREADY_EXISTS -> Optional.of(AppendOutcome.ALREADY_WRITTEN);
            case OUT_OF_RANGE -> Optional.of(AppendOutcome.OFFSET_BEYOND_END);
            case NOT_FOUND -> Optional.of(AppendOutcome.STREAM_GONE);
            default -> Optional.empty();
        };
    }

    TidemarkException explain(RuntimeException failure) {
        Throwables.throwIfInstanceOf(Throwables.getRootCause(failure), Error.class);
        Status status = Status.fromThrowable(failure);
        if (failure instanceof TidemarkException known) {
            return known;
        } else if (status.getCode() == Status.Code.UNAUTHENTICATED) {
            return TokenFaults.transientFault(failure).orElseGet(network::notSignedIn);
        } else if (status.getCause() != null) {
            TidemarkException usual = network.of(status.getCause());
            String remedy = usual.remedy().replace("endpoint", "storageEndpoint");
            return new TidemarkException(usual.kind(), usual.code(), usual.problem(), remedy, List.of(), failure);
        }
        String said = SERVICE + " says: " + Words.sentence(status.getDescription());
        return switch (status.getCode()) {
            // A table that has just been made may not be found yet.
            case UNAVAILABLE, INTERNAL, UNKNOWN, ABORTED, CANCELLED, DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED, NOT_FOUND ->
                CommonCode.SERVICE_ERROR.transientFailure(said, failure);
            case PERMISSION_DENIED ->
                CommonCode.PERMISSION_DENIED.needsFix(
                        said,
                        "Grant roles/bigquery.dataEditor on the dataset. The project needs billing, and bigquerystorage.googleapis.com enabled.",
                        failure);
            case UNIMPLEMENTED ->
                CommonCode.REQUEST_REFUSED.needsFix(said, "Check storageEndpoint, and any proxy.", failure);
            default ->
                CommonCode.REQUEST_REFUSED.needsFix(
                        said,
                        "If the table was changed by hand, run the export once, and then follow it again.",
                        failure);
        };
    }

    private static StorageError.StorageErrorCode detail(RuntimeException failure) {
        com.google.rpc.Status status = StatusProto.fromThrowable(failure);
        try {
            for (Any detail : status == null ? List.<Any>of() : status.getDetailsList()) {
                if (detail.is(StorageError.class)) {
                    return detail.unpack(StorageError.class).getCode();
                }
            }
            return StorageError.StorageErrorCode.STORAGE_ERROR_CODE_UNSPECIFIED;
        } catch (InvalidProtocolBufferException e) {
            return StorageError.StorageErrorCode.UNRECOGNIZED;
        }
    }
}
