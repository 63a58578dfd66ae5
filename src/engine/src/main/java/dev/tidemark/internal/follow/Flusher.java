package dev.tidemark.internal.follow;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.export.plan.PlanCode;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableRules;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.view.ViewKeeper;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a follower's changes in small batches, each through a staging table of its own, since BigQuery allows one table
 * only 1,500 loads a day. It remembers the destination between flushes, and the fence tells when that is out of date. Used
 * by one thread.
 */
public final class Flusher {
    private static final int ATTEMPTS = 3;
    private static final int MOST_WARNINGS = 100;

    private final Session session;
    private final ManagedTable table;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private boolean claimed;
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
     * Becomes the only follower that may flush.
     *
     * @return the saved position, which is the given one unless there was another
     * @throws StartOverException if no run has filled the table
     */
    public FeedPosition claim(FeedPosition ifNone) {
        claimed = false;
        known = null;
        warnOfSettings(filled().orElseThrow(this::emptied));
        table.state().claim(session.id(), ifNone);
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
            Session flush = session.renewed(new Events(this::forward));
            try {
                Baseline after = new Flush(flush, found).perform(changes, since, until);
                // The state was read after the transaction, when someone else may have published or claimed already.
                boolean undisturbed = after.state().runId().equals(found.state().runId()) && isOwn(after);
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
    private Baseline own() {
        Baseline found = filled().orElseThrow(this::emptied);
        State.Following following = found.state().following();
        if (!claimed || following == null || following.follower().isEmpty()) {
            throw new StartOverException(
                    table.name() + " was built anew or had documents erased, so following starts over.");
        } else if (!isOwn(found)) {
            throw FollowCode.FOLLOWER_REPLACED.failure(
                    TidemarkException.Kind.SUPERSEDED,
                    "Another follower has taken over " + table.name() + ".",
                    "Nothing is lost; it goes on from here.",
                    null);
        }
        table.expectRemovals();
        return found;
    }

    private boolean isOwn(Baseline found) {
        State.Following following = found.state().following();
        return following != null && following.follower().equals(session.id());
    }

    private StartOverException emptied() {
        return new StartOverException(table.name()
                + " is missing or empty, or its state is gone or has other settings, so a run comes first.");
    }

    private void warnOfSettings(Baseline found) {
        Events events = session.events();
        if (!table.export().after().isEmpty()) {
            events.warn(FollowCode.AFTER_NOT_RUN.warning(
                    "The SQL under after runs after runs and repairs, and not after each flush."));
        }
        TableInfo info = requireNonNull(found.table());
        session.estimates().flushWarning(info).ifPresent(events::warn);
        table.layout()
                .hindrance(info)
                .filter(why -> table.warehouse().bills())
                .ifPresent(why -> events.warn(PlanCode.COSTLY_FLUSHES.warning(table.name() + " " + why
                        + ", so each flush is billed for reading through it. The preview gives the daily cost.")));
    }

    /** Stages and batches would hide that the follower is following, and a warning would recur with each flush's counts. */
    private void forward(RunEvent event) {
        if (event instanceof RunEvent.Retrying) {
            session.events().send(event);
        } else if (event instanceof RunEvent.Warned warning
                && warned.size() < MOST_WARNINGS
                && warned.add(warning.message().replaceAll("[\\d,]+ \\w+", ""))) {
            session.events().warn(warning.warning());
        }
    }
}
