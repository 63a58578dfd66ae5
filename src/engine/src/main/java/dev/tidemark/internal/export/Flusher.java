package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.DocumentPaths;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.Fingerprint;
import dev.tidemark.internal.table.Removals;
import dev.tidemark.internal.table.State;
import dev.tidemark.internal.table.StateTable;
import dev.tidemark.internal.table.Target;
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
    private final Warehouse warehouse;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private boolean claimed;
    private @Nullable Baseline known;

    public Flusher(Session session) {
        this.session = session;
        this.warehouse = session.warehouse();
    }

    /** Up to when every change is in the table. Empty if it was never followed, or is missing or empty. Writes nothing. */
    public Optional<Instant> position() {
        return filled().map(found -> found.state().position());
    }

    /**
     * Becomes the only follower that may flush.
     *
     * @return the saved position, which is the given one unless there was another
     * @throws StartOverException if no run has filled the table
     */
    public Instant claim(Instant ifNone) {
        claimed = false;
        known = null;
        warnOfSettings(filled().orElseThrow(this::emptied));
        new StateTable(warehouse).claim(session.id(), ifNone);
        claimed = true;
        Baseline found = own();
        new WorkArea(session).discardFlushes();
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
    public long publish(List<Change> changes, Instant since, Instant until) {
        for (int attempt = 1; ; attempt++) {
            Baseline remembered = known;
            Baseline found = remembered != null ? remembered : own();
            known = null;
            Session flush = session.renewed(new Events(this::forward));
            try {
                Baseline after = new Flush(flush, found, until).perform(changes, since);
                // The state was read after the transaction, when someone else may have published or claimed already.
                boolean undisturbed = after.state().runId().equals(found.state().runId()) && isOwn(after);
                known = undisturbed ? after : null;
                return after.state().receipt(flush.id()).orElseThrow().published();
            } catch (TidemarkException e) {
                boolean overtaken = e.kind() == TidemarkException.Kind.SUPERSEDED;
                if (overtaken && attempt >= ATTEMPTS) {
                    throw TidemarkException.unavailable(
                            "Runs kept publishing to " + warehouse.target() + " just before a flush.",
                            "Follow again.",
                            e);
                } else if (e.kind() == TidemarkException.Kind.STOPPED || (!overtaken && remembered == null)) {
                    throw e;
                }
            }
        }
    }

    /** The keys that Tidemark has published and not ended. It reads Tidemark's columns of the whole table. */
    public long liveKeys() {
        return filled().map(found -> Target.plain(warehouse, requireNonNull(found.table()), null)
                        .laidOutAs(session.export().firebase()))
                .map(target -> (Long)
                        warehouse.query(target.liveKeys(), 1).values().get(0).get(0))
                .orElse(0L);
    }

    /** Whether a document's name tells its key. If not, removals are left out, and only a repair finds them. */
    public boolean namesKeys() {
        return namesKeys(session.export());
    }

    static boolean namesKeys(Export export) {
        return export.key().isEmpty()
                || (export.key().equals(List.of(FieldPath.ID))
                        && export.source()
                                .paths()
                                .filter(DocumentPaths::oneCollection)
                                .isPresent());
    }

    private Optional<Baseline> filled() {
        Baseline found = Baseline.read(session);
        Optional<Fingerprint> filledBy = Optional.ofNullable(found.filledBy());
        filledBy.ifPresent(settings -> Start.refuseChanges(session, settings));
        return filledBy.map(settings -> found);
    }

    /** The destination as it is now, provided that it is still this follower's. */
    private Baseline own() {
        Baseline found = filled().orElseThrow(this::emptied);
        State.Following following = found.state().following();
        if (!claimed || following == null || following.follower().isEmpty()) {
            throw new StartOverException(warehouse.target() + " was built anew, so following starts over.");
        } else if (!isOwn(found)) {
            throw new TidemarkException(
                    TidemarkException.Kind.SUPERSEDED,
                    "Another follower has taken over " + warehouse.target() + ".",
                    "Nothing is lost; it goes on from here.",
                    null);
        }
        if (!session.keepsHistory()) {
            Removals.create(warehouse);
        }
        return found;
    }

    private boolean isOwn(Baseline found) {
        State.Following following = found.state().following();
        return following != null && following.follower().equals(session.id());
    }

    private StartOverException emptied() {
        return new StartOverException(
                warehouse.target() + " is missing or empty, or its state is gone, so a run fills it first.");
    }

    private void warnOfSettings(Baseline found) {
        Export export = session.export();
        if (!export.after().isEmpty()) {
            session.events().warn("The SQL under after runs after runs and repairs, and not after each flush.");
        }
        TableInfo table = requireNonNull(found.table());
        Prices.flushWarning(session, table).ifPresent(session.events()::warn);
        if (warehouse.bills() && TableOptionRules.hindersFlushes(export, table)) {
            session.events()
                    .warn(warehouse.target() + " is not clustered first by "
                            + TableOptionRules.sought(requireNonNull(export.firebase()))
                            + ", so each flush is billed for reading through it. The preview gives the daily cost.");
        }
    }

    /** Stages and batches would hide that the follower is following, and a warning would recur with each flush's counts. */
    private void forward(RunEvent event) {
        if (event instanceof RunEvent.Retrying) {
            session.events().send(event);
        } else if (event instanceof RunEvent.Warned warning
                && warned.size() < MOST_WARNINGS
                && warned.add(warning.message().replaceFirst("^[\\d,]+ values?", ""))) {
            session.events().warn(warning.message());
        }
    }
}
