package dev.tidemark.internal.follow;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableRules;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.tail.TailFolder;
import dev.tidemark.internal.table.view.ViewKeeper;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A follower's hold on its table. It can publish a batch of changes through a staging table of its own, since BigQuery
 * allows one table only 1,500 loads a day. It remembers the destination between such flushes, which one thread makes, and
 * the fence tells when that is out of date.
 */
public final class Flusher {
    private static final int ATTEMPTS = 3;
    private static final int MOST_WARNINGS = 100;

    private final Session session;
    private final ManagedTable table;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private volatile boolean claimed;
    private @Nullable Baseline known;

    public Flusher(Session session) {
        this.session = session;
        this.table = session.table();
    }

    /** Up to when every change is in the table. Empty if it was never followed, or is missing or empty. Writes nothing. */
    public Optional<FeedPosition> position() {
        return filled().map(found -> found.state().position());
    }

    /**
     * Becomes the only follower that may write, and folds what the one before has streamed.
     *
     * @return the saved position, which is the given one unless there was another
     * @throws StartOverException if no run has filled the table
     */
    public FeedPosition claim(FeedPosition ifNone) {
        claimed = false;
        known = null;
        TailFolder tails = new TailFolder(table);
        if (filled().orElseThrow(this::emptied).state().isDismissed()) {
            // The claim would forget the void tails without ending their streams.
            tails.foldAll();
        }
        table.state().follower().claim(session.id(), ifNone, table.export().flush() != null);
        tails.foldAll();
        if (table.state().read().isDismissed()) {
            // A tail was lost, which sends a follower back to the position. This one has yet to leave it.
            table.state().follower().claim(session.id(), ifNone, table.export().flush() != null);
        }
        tails.sweep();
        claimed = true;
        Baseline found = own();
        session.area().discardFlushes();
        new ViewKeeper(table, session.events())
                .keep(table.rowsOf(found), found.state().columns(), found.columns());
        known = found;
        return requireNonNull(found.state().position());
    }

    /**
     * Publishes the changes and saves the position, in one transaction. It can be repeated after any failure.
     *
     * @param changes in the order heard; read once for each attempt
     * @param since a time before all of them
     * @return the number of rows published
     * @throws StartOverException if the table was emptied or built anew
     * @throws TidemarkException of kind {@code SUPERSEDED} only if another follower has taken over
     */
    public long publish(List<Change> changes, Instant since, FeedPosition until) {
        for (int attempt = 1; ; attempt++) {
            Baseline remembered = known;
            Baseline found = remembered != null ? remembered : own();
            known = null;
            Session flush = quiet();
            try {
                Baseline after = new Flush(flush, found).perform(changes, since, until);
                // The state was read after the transaction, when someone else may have published or claimed already.
                boolean undisturbed = after.state().runId().equals(found.state().runId()) && isOwn(after.state());
                known = undisturbed ? after : null;
                return after.state().receipt(flush.id()).orElseThrow().published();
            } catch (TidemarkException e) {
                boolean overtaken = e.kind() == TidemarkException.Kind.SUPERSEDED;
                if (overtaken && attempt >= ATTEMPTS) {
                    throw FollowCode.FLUSH_OVERTAKEN.unavailable(
                            "Runs kept publishing to " + table.name() + " just before a flush.", "Follow again.", e);
                } else if (e.kind() == TidemarkException.Kind.STOPPED || (!overtaken && remembered == null)) {
                    throw e;
                }
            }
        }
    }

    /** Saves a position up to which nothing has changed. It does nothing once the table is another follower's. */
    void advance(FeedPosition position) {
        if (claimed) {
            table.state().follower().advance(session.id(), position);
            known = null;
        }
    }

    /** For work whose stages and batches would hide that the follower is following. */
    Session quiet() {
        return session.renewed(new Events(this::forward));
    }

    /** The destination, if a run has filled it. */
    Optional<Baseline> filled() {
        Baseline found = table.read();
        Optional<Fingerprint> filledBy = Optional.ofNullable(found.filledBy());
        CursorSettings cursor = table.export().cursor();
        Fingerprint stated =
                Fingerprint.of(table.export(), session.masker().keyMark(), cursor == null ? null : cursor.kind(), null);
        TableRules.refuseOtherHashKey(table.name(), stated, found.state());
        // Other settings need a run, just as an empty table does. It takes them on, or says why it cannot.
        return filledBy.filter(settings -> !stated.differsFrom(settings)).map(settings -> found);
    }

    /** The destination as it is now, provided that it is still this follower's. */
    Baseline own() {
        Baseline found = filled().orElseThrow(this::emptied);
        State.Following following = found.state().following();
        if (!claimed || following == null || following.follower().isEmpty()) {
            throw new StartOverException(
                    table.name() + " was built anew or had documents erased, so following starts over.");
        } else if (!isOwn(found.state())) {
            throw FollowCode.FOLLOWER_REPLACED.failure(
                    TidemarkException.Kind.SUPERSEDED,
                    "Another follower has taken over " + table.name() + ".",
                    "Nothing is lost; it goes on from here.",
                    null);
        }
        table.expectRemovals();
        return found;
    }

    boolean isOwn(State state) {
        State.Following following = state.following();
        return following != null && following.follower().equals(session.id());
    }

    StartOverException emptied() {
        return new StartOverException(table.name()
                + " is missing or empty, or its state is gone or has other settings, so a run comes first.");
    }

    /** A warning would recur with each batch's counts. */
    private void forward(RunEvent event) {
        if (event instanceof RunEvent.Retrying || event instanceof RunEvent.ColumnsAdded) {
            session.events().send(event);
        } else if (event instanceof RunEvent.Warned warning
                && warned.size() < MOST_WARNINGS
                && warned.add(warning.message().replaceAll("[\\d,]+ \\w+", ""))) {
            session.events().warn(warning.warning());
        }
    }
}
