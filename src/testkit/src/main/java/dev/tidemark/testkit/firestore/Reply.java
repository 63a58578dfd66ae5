package dev.tidemark.testkit.firestore;

import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Sends the messages of one call, no faster than the client takes them or the project allows, and plays its fault. */
final class Reply<T> {
    private static final int BUFFERED_BYTES = 256 << 10;

    private final ServerCallStreamObserver<T> out;
    private final Semaphore changed = new Semaphore(0);
    private final long started = System.nanoTime();
    private Fault fault;
    private int perSecond;
    private long sent;

    /** Has to be made before the service's method returns, as gRPC takes no handlers later. */
    Reply(StreamObserver<T> observer) {
        out = (ServerCallStreamObserver<T>) observer;
        out.setOnReadyThreshold(BUFFERED_BYTES);
        out.setOnReadyHandler(changed::release);
        out.setOnCancelHandler(changed::release);
    }

    void admit(Project project) {
        fault = project.admit();
        perSecond = project.documentsPerSecond();
        if (fault != null && fault.after() == 0) {
            playFault();
        }
    }

    void expect(Fault next) {
        fault = next;
    }

    void send(T message) {
        if (fault != null && sent >= fault.after()) {
            playFault();
        }
        while (!out.isReady()) {
            awaitChange(Long.MAX_VALUE);
        }
        if (perSecond > 0) {
            long due = started + sent * 1_000_000_000 / perSecond;
            while (due - System.nanoTime() > 1_000_000) {
                awaitChange(due - System.nanoTime());
            }
        }
        out.onNext(message);
        sent++;
    }

    void complete() {
        if (fault != null) {
            playFault();
        }
        out.onCompleted();
    }

    void fail(RuntimeException failure) {
        Status status = Status.fromThrowable(failure);
        out.onError(
                status.getCode() == Status.Code.UNKNOWN
                        ? status.withDescription(failure.toString()).asRuntimeException()
                        : failure);
    }

    private void playFault() {
        while (fault.status() == null) {
            awaitChange(Long.MAX_VALUE);
        }
        throw fault.status().asRuntimeException();
    }

    /** Ends the current wait, or the next. */
    void wake() {
        changed.release();
    }

    /** Throws once the client has left. */
    void awaitChange(long nanos) {
        try {
            if (out.isCancelled() || (changed.tryAcquire(nanos, TimeUnit.NANOSECONDS) && out.isCancelled())) {
                throw Status.CANCELLED.asRuntimeException();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Status.UNAVAILABLE.withCause(e).asRuntimeException();
        }
    }
}
