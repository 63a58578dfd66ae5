package dev.tidemark.testkit.google.read;

import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import dev.tidemark.testkit.google.grpc.Statuses;
import dev.tidemark.testkit.google.http.Controls;
import dev.tidemark.testkit.google.http.Effect;
import dev.tidemark.testkit.google.table.Catalog;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;

/** One call of {@code ReadRows}. It sends no faster than the client reads. */
final class Delivery implements Effect.Flow {
    private static final Duration GLANCE = Duration.ofMillis(20);
    private static final int LARGEST_RESPONSE = 128_000_000;

    private final Catalog catalog;
    private final Controls controls;
    private final ServerCallStreamObserver<ReadRowsResponse> client;
    private final CountDownLatch release;
    private final CountDownLatch cancelled = new CountDownLatch(1);
    private final Semaphore changed = new Semaphore(0);
    private Sessions.Stream stream;

    /** To be called before the service's method returns, as gRPC takes no handlers after that. */
    Delivery(Catalog catalog, ServerCallStreamObserver<ReadRowsResponse> client) {
        this.catalog = catalog;
        this.controls = catalog.controls();
        this.client = client;
        this.release = controls.release();
        client.setOnReadyHandler(changed::release);
        client.setOnCancelHandler(() -> {
            cancelled.countDown();
            changed.release();
        });
    }

    void send(Sessions.Stream wanted, long offset, List<Effect.MidStream> faults) {
        stream = wanted;
        if (!controls.allows("bigquery.readsessions.getData")) {
            throw refusal(
                    Status.PERMISSION_DENIED, "the user does not have 'bigquery.readsessions.getData' permission");
        }
        if (offset < 0 || offset > stream.sent().get()) {
            throw refusal(Status.FAILED_PRECONDITION, "offset " + offset + " has not been allocated yet");
        }
        for (long at = offset; ; ) {
            long done = at - offset;
            faults.stream()
                    .filter(fault -> fault.rows() == done)
                    .forEach(fault -> fault.action().accept(this));
            requireReadable();
            if (at == stream.size()) {
                return;
            }
            long rows = faults.stream()
                    .mapToLong(fault -> fault.rows() - done)
                    .filter(left -> left > 0)
                    .reduce(Math.min(controls.rowsPerResponse(), stream.size() - at), Math::min);
            while (rows > 1 && bytes(at, rows).size() > LARGEST_RESPONSE) {
                rows /= 2;
            }
            awaitTurn(rows);
            stream.sent().accumulateAndGet(at + rows, Math::max);
            client.onNext(response(at, rows, done == 0));
            at += rows;
        }
    }

    @Override
    public void end(Status status) {
        throw status.asRuntimeException();
    }

    @Override
    public void expireSession() {
        stream.expiry().set(controls.now());
        requireReadable();
    }

    @Override
    public void stall() {
        while (cancelled.getCount() > 0 && release.getCount() > 0) {
            boolean unused = Uninterruptibles.awaitUninterruptibly(release, GLANCE);
        }
        end(Status.UNAVAILABLE.withDescription("Injected fault: the stream stalled"));
    }

    private void requireReadable() {
        Instant expiry = stream.expiry().get();
        if (!controls.now().isBefore(expiry)) {
            throw refusal(Status.FAILED_PRECONDITION, "session expired at " + expiry);
        }
        if (!catalog.get(stream.table().name()).birth().equals(stream.table().birth())) {
            throw refusal(Status.NOT_FOUND, "the table was deleted");
        }
    }

    private void awaitTurn(long rows) {
        int rate = controls.readRate();
        if (rate > 0) {
            boolean unused = Uninterruptibles.awaitUninterruptibly(
                    cancelled, Duration.ofSeconds(rows).dividedBy(rate));
        }
        while (cancelled.getCount() > 0 && !client.isReady()) {
            changed.acquireUninterruptibly();
        }
        if (cancelled.getCount() == 0) {
            end(Status.CANCELLED);
        }
    }

    private ReadRowsResponse response(long at, long rows, boolean withSchema) {
        ReadRowsResponse.Builder response = ReadRowsResponse.newBuilder().setRowCount(rows);
        response.getAvroRowsBuilder().setSerializedBinaryRows(bytes(at, rows));
        response.getStatsBuilder()
                .getProgressBuilder()
                .setAtResponseStart((double) at / (double) stream.size())
                .setAtResponseEnd((double) (at + rows) / (double) stream.size());
        if (withSchema) {
            response.getAvroSchemaBuilder().setSchema(stream.schema());
        }
        return response.build();
    }

    private ByteString bytes(long at, long rows) {
        return stream.rows().between(stream.first() + at, stream.first() + at + rows);
    }

    private RuntimeException refusal(Status status, String problem) {
        return Statuses.onStream(status, stream.name(), problem);
    }
}
