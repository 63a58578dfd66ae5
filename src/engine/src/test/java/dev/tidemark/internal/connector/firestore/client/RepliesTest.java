package dev.tidemark.internal.connector.firestore.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.gax.rpc.StreamController;
import io.grpc.Status;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RepliesTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int LARGE = 1 << 20;

    /** Each reply is its own size. */
    private final Replies<Integer> replies = new Replies<>(size -> size);

    private int requested;
    private boolean cancelled;

    @BeforeEach
    void start() {
        replies.onStart(new StreamController() {
            @Override
            public void cancel() {
                cancelled = true;
            }

            @Override
            public void disableAutoInboundFlowControl() {}

            @Override
            public void request(int count) {
                requested += count;
            }
        });
    }

    @Test
    void largeRepliesAreAskedForInTwos() throws Exception {
        for (int taken = 1; taken <= 20; taken++) {
            replies.onResponse(LARGE);
            replies.next(PATIENCE);
            assertThat(requested - taken).isBetween(1, 2);
        }
        replies.onComplete();

        assertThat(replies.next(PATIENCE)).isNull();
        assertThat(replies.isComplete()).isTrue();
        assertThat(cancelled).isFalse();
    }

    @Test
    void manyRepliesThatTurnOutLargeEndTheCallAsIncomplete() throws Exception {
        replies.onResponse(100);
        replies.next(PATIENCE);
        assertThat(requested).isGreaterThan(100);

        IntStream.range(0, 100).forEach(i -> replies.onResponse(LARGE));
        replies.onError(Status.CANCELLED.asRuntimeException());
        int kept = 0;
        while (replies.next(PATIENCE) != null) {
            kept++;
        }

        assertThat(kept).isEqualTo(Replies.MOST_WAITING_BYTES / LARGE + 1);
        assertThat(cancelled).isTrue();
        assertThat(replies.isComplete()).isFalse();
    }
}
