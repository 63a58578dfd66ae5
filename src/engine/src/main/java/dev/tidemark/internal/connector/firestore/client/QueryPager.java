package dev.tidemark.internal.connector.firestore.client;

import com.google.common.primitives.Longs;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.support.Retries;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a query, in pages that end well before the server's deadline. After a fault it goes on behind the last
 * document that it handed over, so there is no gap and no repeat.
 */
public final class QueryPager {
    private static final int GROWTH = 16;
    private static final int LONGEST_PAGE = 10_000;

    /** @param pageBytes what a page should come to, judged by the page before it */
    public record Limits(int firstPage, long pageBytes, long documents) {
        private static final long PAGE_BYTES = 16 << 20;

        public static final Limits ALL = new Limits(16, PAGE_BYTES, Long.MAX_VALUE);

        /** For a search that the first document usually ends, since a page is billed whether or not it is used. */
        public static final Limits SEARCH = new Limits(1, PAGE_BYTES, Long.MAX_VALUE);

        public static Limits upTo(long documents) {
            return new Limits(ALL.firstPage, PAGE_BYTES, documents);
        }

        static Limits first(int documents) {
            return new Limits(documents, PAGE_BYTES, documents);
        }
    }

    /** Carries the visitor's failure past the retries, which would take it for Firestore's. */
    private static final class VisitorFailure extends RuntimeException {
        private final RuntimeException failure;

        VisitorFailure(RuntimeException failure) {
            this.failure = failure;
        }
    }

    private final FirestoreChannel connection;
    private final Retries retries;
    private final AtomicLong billed;
    private final Limits limits;
    private final Predicate<Reply> visitor;
    private @Nullable Reply last;
    private @Nullable TidemarkException cutShort;
    private long pageSize;
    private long pageBytes;
    private long delivered;
    private boolean declined;
    private boolean exhausted;

    QueryPager(
            FirestoreChannel connection, Retries retries, AtomicLong billed, Limits limits, Predicate<Reply> visitor) {
        this.connection = connection;
        this.retries = retries;
        this.billed = billed;
        this.limits = limits;
        this.visitor = visitor;
        pageSize = limits.firstPage();
    }

    /** @return whether the query has no more */
    boolean read(CollectionQuery query) {
        try {
            while (!exhausted && !declined && delivered < limits.documents()) {
                retries.run(() -> page(last == null ? query : query.after(last.document())));
            }
            return exhausted;
        } catch (VisitorFailure e) {
            throw e.failure;
        }
    }

    private void page(CollectionQuery query) {
        TidemarkException earlier = cutShort;
        if (earlier != null) {
            cutShort = null;
            throw earlier;
        }
        int limit = (int) Math.min(pageSize, limits.documents() - delivered);
        long before = delivered;
        pageBytes = 0;
        try {
            boolean complete = connection.stream(Client::runQuery, query.page(limit), Reply::size, this::accept);
            long documents = delivered - before;
            billed.addAndGet(documents == 0 ? 1 : 0);
            exhausted = complete && documents < limit;
            long fitting = limits.pageBytes() * documents / Math.max(1, pageBytes);
            pageSize = Longs.constrainToRange(Math.min(fitting, pageSize * GROWTH), 1, LONGEST_PAGE);
        } catch (TidemarkException e) {
            if (e.kind() != Kind.PASSING || delivered == before) {
                throw e;
            }
            // Progress earns a fresh set of attempts. The fault opens that set, so it is still waited out and shown.
            cutShort = e;
        }
    }

    private boolean accept(Reply reply) {
        if (!reply.hasDocument()) {
            return true;
        }
        billed.incrementAndGet();
        delivered++;
        pageBytes += reply.size();
        last = reply;
        try {
            declined = !visitor.test(reply);
        } catch (RuntimeException e) {
            throw new VisitorFailure(e);
        }
        return !declined;
    }
}
