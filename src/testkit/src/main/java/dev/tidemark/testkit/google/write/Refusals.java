package dev.tidemark.testkit.google.write;

import com.google.cloud.bigquery.storage.v1.StorageError;
import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.protobuf.Any;
import com.google.rpc.Code;
import com.google.rpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;

/** The Write API's errors, which end with the name of what they are about. */
final class Refusals {
    private Refusals() {}

    static Status of(Code code, String message, String entity) {
        return Status.newBuilder()
                .setCode(code.getNumber())
                .setMessage(message + " Entity: " + entity)
                .build();
    }

    static Status of(Code code, StorageErrorCode detail, String message, String entity) {
        StorageError error = StorageError.newBuilder()
                .setCode(detail)
                .setEntity(entity)
                .setErrorMessage(message)
                .build();
        return of(code, message, entity).toBuilder().addDetails(Any.pack(error)).build();
    }

    static StatusRuntimeException ending(Status status) {
        return StatusProto.toStatusRuntimeException(status);
    }

    static StatusRuntimeException invalid(String message, String entity) {
        return ending(of(Code.INVALID_ARGUMENT, message, entity));
    }

    static StatusRuntimeException notFound(String entity) {
        return ending(of(Code.NOT_FOUND, "Requested entity was not found.", entity));
    }
}
