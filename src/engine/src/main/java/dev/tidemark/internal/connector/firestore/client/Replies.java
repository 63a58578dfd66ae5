package dev.tidemark.internal.connector.firestore.client;

import static java.util.Objects.requireNonNull;

import com.google.api.gax.rpc.ResponseObserver;
import com.google.api.gax.rpc.StreamController;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The replies of one streaming call. The client's own iterator asks for one at a time, which costs a round between
 * threads for each. This asks for many while they are small and for few once one is large. If the many turn out large,
 * it ends the call early, so that the bytes which wait for the reader are always bounded.
 */
public final class Replies<R> implements ResponseObserver<R>, AutoCloseable {
    public static final int MOST_WAITING_BYTES = 6 << 20;

    private static final int BYTES_AHEAD = 2 << 20;
    private static final int FEWEST_AHEAD = 2;
    private static final int MOST_AHEAD = 512;
    private static final int AHEAD_IF_UNBROKEN = 16;

    /** An empty one marks the end. */
    private final BlockingQueue<Optional<R>> arrived = new LinkedBlockingQueue<>();

    private final ToIntFunction<R> size;
    private final AtomicLong waitingBytes = new AtomicLong();
    private volatile @Nullable StreamController controller;
    private volatile @Nullable Throwable failure;
    private volatile boolean overflowed;
    private int awaited = FEWEST_AHEAD;
    private int largest = 1;
    private boolean ended;

    Replies(ToIntFunction<R> size) {
        this.size = size;
    }

    /**
     * For a call that is costly to make again. It asks for a fixed few ahead and never ends the call, so that at most
     * that many documents of 1 MB wait.
     */
    static <R> Replies<R> unbroken() {
        return new Replies<>(reply -> BYTES_AHEAD / AHEAD_IF_UNBROKEN);
    }

    /** Null after the last. */
    @Nullable
    R next(Duration patience) throws InterruptedException, TimeoutException, ExecutionException {
        Optional<R> reply = arrived.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
        if (Objects.isNull(reply)) {
            throw new TimeoutException();
        } else if (reply.isEmpty()) {
            ended = true;
            if (failure != null && !overflowed) {
                throw new ExecutionException(failure);
            }
            return null;
        }
        int bytes = size.applyAsInt(reply.get());
        waitingBytes.addAndGet(-bytes);
        largest = Math.max(largest, bytes);
        awaited--;
        int ahead = Math.max(FEWEST_AHEAD, Math.min(MOST_AHEAD, BYTES_AHEAD / largest));
        if (awaited <= ahead / 2 && !overflowed) {
            requireNonNull(controller).request(ahead - awaited);
            awaited = ahead;
        }
        return reply.get();
    }

    /** Whether the server had nothing after the replies that were handed out. */
    boolean isComplete() {
        return ended && !overflowed;
    }

    @Override
    public void onStart(StreamController started) {
        controller = started;
        started.disableAutoInboundFlowControl();
        started.request(FEWEST_AHEAD);
    }

    @Override
    public void onResponse(R reply) {
        if (overflowed) {
            return;
        }
        boolean full = waitingBytes.addAndGet(size.applyAsInt(reply)) > MOST_WAITING_BYTES;
        arrived.add(Optional.of(reply));
        if (full) {
            overflowed = true;
            arrived.add(Optional.empty());
            requireNonNull(controller).cancel();
        }
    }

    @Override
    public void onError(Throwable cause) {
        failure = cause;
        arrived.add(Optional.empty());
    }

    @Override
    public void onComplete() {
        arrived.add(Optional.empty());
    }

    @Override
    public void close() {
        StreamController call = controller;
        if (call != null && !ended) {
            call.cancel();
        }
    }
}
