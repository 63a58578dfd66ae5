package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.spi.source.ChangeFeed;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Notice;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Workers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A listener on a thread of its own. Its notices come as words, such as {@code created items/a} and {@code mismatch}. */
public final class Heard implements AutoCloseable {
    final List<Notice> notices = new ArrayList<>();
    private final BlockingQueue<Notice> arrived = new LinkedBlockingQueue<>();
    private final Workers thread = new Workers("test", 1);
    private final Future<?> listening;

    Heard(Source source, Instant from, boolean deletes) {
        this(source, from, deletes, () -> {});
    }

    /** @param onNotice holds the listener up while it runs */
    Heard(Source source, Instant from, boolean deletes, Runnable onNotice) {
        ChangeFeed feed = source.changes().orElseThrow();
        listening = thread.submit(() -> {
            feed.listen(FeedPosition.at(from), deletes, notice -> {
                onNotice.run();
                arrived.add(notice);
            });
            return null;
        });
    }

    static Instant now(Source source) {
        return source.changes().orElseThrow().now();
    }

    public static String word(Notice.Written written) {
        return (written.created() ? "created " : "edited ")
                + written.document().get().key();
    }

    /** Up to the next consistent point. */
    List<String> next() throws InterruptedException {
        List<String> words = new ArrayList<>();
        Notice notice;
        do {
            notice = arrived.poll(30, TimeUnit.SECONDS);
            assertThat(notice)
                    .as(() -> "after " + words + (listening.isDone() ? ": " + end() : ""))
                    .isNotNull();
            notices.add(notice);
            if (notice instanceof Notice.Written written) {
                words.add(word(written));
            } else if (notice instanceof Notice.Gone gone) {
                words.add("gone " + gone.document().key());
            } else if (notice instanceof Notice.Missed) {
                words.add("missed");
            } else if (((Notice.Complete) notice).unverified()) {
                words.add("mismatch");
            }
        } while (!(notice instanceof Notice.Complete));
        return words;
    }

    /** Up to the next consistent point that something comes before. */
    List<String> news() throws InterruptedException {
        List<String> words = next();
        return words.isEmpty() ? news() : words;
    }

    /** Throws what ends the listener. */
    Object end() {
        return Workers.await(listening);
    }

    @Override
    public void close() {
        thread.close();
    }
}
