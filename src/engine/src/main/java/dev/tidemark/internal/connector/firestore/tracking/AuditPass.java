package dev.tidemark.internal.connector.firestore.tracking;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.QueryPager;
import dev.tidemark.internal.connector.firestore.client.Reply;
import dev.tidemark.internal.connector.firestore.reading.BatchRead;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.spi.source.Reconciliation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the names, update times and cursors of some documents, and stages those whose last write may have been missed. */
final class AuditPass {
    private static final int FETCHED_AT_ONCE = 100;

    private final TrackedCollection source;
    private final @Nullable MissedWrites missed;
    private final AtomicLong listed = new AtomicLong();
    private final AtomicLong documents = new AtomicLong();
    private final AtomicLong staged = new AtomicLong();
    private final AtomicLong editsBehindTheCursor = new AtomicLong();
    private volatile @Nullable String stoppedAt;

    /** @param missed null where nothing is known of the table's rows, so that every document is read whole and staged */
    AuditPass(TrackedCollection source, @Nullable MissedWrites missed) {
        this.source = source;
        this.missed = missed;
    }

    Reconciliation.Reading reading(CollectionQuery range, long most) {
        CollectionQuery query = missed == null
                ? range
                : range.only(
                        Stream.ofNullable(source.cursor()).map(Cursor::field).toList());
        return sink -> read(query, most, sink);
    }

    /** The reads that the budget pays for. Fetching a changed document is the cost of that change. */
    long listed() {
        return listed.get();
    }

    long documents() {
        return documents.get();
    }

    long staged() {
        return staged.get();
    }

    long editsBehindTheCursor() {
        return editsBehindTheCursor.get();
    }

    /** The last name read, if a reading was cut short by its limit. */
    @Nullable
    String stoppedAt() {
        return stoppedAt;
    }

    private void read(CollectionQuery query, long most, Consumer<Document> sink) {
        BatchRead everything = source.everything();
        List<String> wanted = new ArrayList<>();
        AtomicReference<Reply> last = new AtomicReference<>();
        Consumer<Reply> stage =
                reply -> Optional.ofNullable(everything.document(reply)).ifPresent(document -> {
                    staged.incrementAndGet();
                    sink.accept(document);
                });
        Predicate<Reply> visitor = reply -> {
            listed.incrementAndGet();
            last.set(reply);
            if (everything.document(reply) == null) {
                return true;
            }
            documents.incrementAndGet();
            if (missed == null) {
                stage.accept(reply);
            } else if (missed.mayBeMissed(reply.document())) {
                editsBehindTheCursor.addAndGet(missed.isEditBehindTheCursor(reply.document()) ? 1 : 0);
                wanted.add(reply.document().getName());
            }
            if (wanted.size() == FETCHED_AT_ONCE) {
                source.database().get(wanted, source.at(), stage);
                wanted.clear();
            }
            return true;
        };
        QueryPager.Limits limits = QueryPager.Limits.upTo(most);
        // An edit can move a document past a reader that goes by any field, unless all is read at one time.
        boolean whole = query.isByName()
                ? source.database().readAsOf(query, source.at(), limits, visitor)
                : source.database().read(query.at(source.at()), limits, visitor);
        source.database().get(wanted, source.at(), stage);
        if (!whole) {
            stoppedAt = requireNonNull(last.get()).document().getName();
        }
    }
}
