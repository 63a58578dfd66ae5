package dev.tidemark.internal.connector.bigquery;

import com.google.api.gax.rpc.WatchdogTimeoutException;
import com.google.common.base.Throwables;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.google.NetworkErrors;
import dev.tidemark.internal.connector.google.TokenFaults;
import dev.tidemark.internal.support.Words;
import io.grpc.Status;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts the Storage Read API's failures by who can end them. */
final class ReadErrors {
    private final String service;
    private final NetworkErrors network;

    ReadErrors(@Nullable URI endpoint) {
        this.service = "BigQuery's Storage Read API" + (endpoint == null ? "" : " at " + endpoint);
        this.network = new NetworkErrors(service);
    }

    void reached() {
        network.reached();
    }

    TidemarkException explain(RuntimeException failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        Throwables.throwIfInstanceOf(Throwables.getRootCause(failure), Error.class);
        Status status = Status.fromThrowable(failure);
        if (Thread.currentThread().isInterrupted()
                || causes.stream().anyMatch(InterruptedException.class::isInstance)) {
            Thread.currentThread().interrupt();
            return TidemarkException.stopped();
        } else if (causes.stream().anyMatch(WatchdogTimeoutException.class::isInstance)) {
            return CommonCode.TIMED_OUT.transientFailure(service + " has sent nothing for a long time.", null);
        } else if (status.getCode() == Status.Code.UNAUTHENTICATED) {
            return TokenFaults.transientFault(failure).orElseGet(network::notSignedIn);
        } else if (status.getCause() != null) {
            TidemarkException usual = network.of(status.getCause());
            String remedy = usual.remedy().replace("endpoint", "storageEndpoint");
            return new TidemarkException(usual.kind(), usual.code(), usual.problem(), remedy, List.of(), failure);
        }
        String reason = Words.sentence(status.getDescription());
        String said = "BigQuery's Storage Read API says: " + reason;
        if (reason.contains("session expired")) {
            return CommonCode.TIMED_OUT.unavailable(
                    "The read session expired before all streams were read. It lasts six hours.",
                    "Run the unload again; if it took that long, raise readers and maxParallelism, or select less.",
                    failure);
        }
        return switch (status.getCode()) {
            case UNAVAILABLE, INTERNAL, UNKNOWN, ABORTED, CANCELLED, DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED ->
                CommonCode.SERVICE_ERROR.transientFailure(said, failure);
            case PERMISSION_DENIED -> CommonCode.PERMISSION_DENIED.needsFix(said, Errors.GRANT_READING, failure);
            case INVALID_ARGUMENT ->
                CommonCode.INVALID_SETTING.needsFix(
                        said, "Correct filter or fields, or write a query in their place.", failure);
            case UNIMPLEMENTED ->
                CommonCode.REQUEST_REFUSED.needsFix(said, "Check storageEndpoint, and any proxy.", failure);
            default ->
                CommonCode.SERVICE_ERROR.unavailable(
                        said,
                        "The table may have been changed, removed or have expired. Run the unload again.",
                        failure);
        };
    }
}
