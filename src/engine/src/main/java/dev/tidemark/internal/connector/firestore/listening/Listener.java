package dev.tidemark.internal.connector.firestore.listening;

import com.google.firestore.v1.TargetChange.TargetChangeType;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.Failures;
import dev.tidemark.internal.connector.firestore.client.FirestoreCode;
import dev.tidemark.internal.connector.firestore.reading.Ranges;
import dev.tidemark.internal.connector.firestore.reading.Selection;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.spi.source.ChangeFeed;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Notice;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The raw Listen call, made again whenever it ends. The client's own listener would hold the whole collection in memory.
 * It resumes by read time and not by token, since a run can give a time, and a time can be counted at.
 */
public final class Listener implements ChangeFeed {
    private static final int MOST_SETBACKS = 3;

    /** Three from the saved position, and as many from the present. */
    public static final int MOST_FAILED_LOADS = 2 * MOST_SETBACKS;

    private final Database database;
    private final Selection selection;
    private final Ranges.Counter counter;

    /**
     * How often in a row Firestore began to load the result, which it may bill, and never marked a consistent point. It
     * outlives a call of {@link #listen}, since a follower makes that again after every transient fault.
     */
    private int failedLoads;

    public Listener(Database database, Selection selection, Ranges.Counter counter) {
        this.database = database;
        this.selection = selection;
        this.counter = counter;
    }

    @Override
    public FeedPosition present() {
        requireRealtimeUpdates();
        return FeedPosition.at(database.readTime(selection.unfiltered()));
    }

    @Override
    public void listen(FeedPosition from, boolean deletes, Consumer<Notice> sink) {
        requireRealtimeUpdates();
        Calls calls = new Calls(new Watch(selection, new ChangeTally(this::count), from.time(), deletes, sink));
        while (true) {
            database.retries().run(calls::attempt);
        }
    }

    @Override
    public boolean recall(Set<String> keys, Instant time, Consumer<Document> sink) {
        return new EarlierVersions(database, selection).read(keys, time, sink);
    }

    /** Empty once Firestore has forgotten the time, which takes an hour. */
    private Optional<Long> count(Instant at) {
        try {
            return Optional.of(counter.count(selection.query().at(at)).documents());
        } catch (TidemarkException e) {
            if (Failures.isRejection(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private void requireRealtimeUpdates() {
        if (database.admin().refusesListeners()) {
            throw FirestoreCode.REALTIME_UPDATES_OFF.needsFix(
                    "Real-time updates are switched off for this database, so it cannot be followed.",
                    "Give the export a schedule instead. Firestore can switch them on only for a new database.");
        }
    }

    private TidemarkException neverCurrent(TidemarkException last) {
        return FirestoreCode.LISTENER_NEVER_CURRENT.needsFix(
                "Firestore failed " + failedLoads + " times in a row to start a listener on the " + selection.label()
                        + ", and may bill each try as a read of every document. " + last.problem(),
                "The collection may be too large for a listener. Give the export a schedule instead, or narrow it with source.where.",
                last);
    }

    private final class Calls {
        private final Watch watch;
        private @Nullable TidemarkException cutShort;
        private boolean fromPresent;

        /** The loads that the current call has begun. */
        private int loads;

        Calls(Watch watch) {
            this.watch = watch;
        }

        void attempt() {
            TidemarkException earlier = cutShort;
            if (earlier != null) {
                cutShort = null;
                throw earlier;
            }
            watch.restart();
            if (watch.setbacks() >= MOST_SETBACKS) {
                skip("The listener could not catch up with Firestore, and goes on from the present.");
            }
            long before = watch.points();
            loads = 0;
            try {
                database.listen(selection.query(), watch.position(), reply -> {
                    boolean reset = reply.getTargetChange().getTargetChangeType() == TargetChangeType.RESET;
                    long points = watch.points();
                    loads += loads == 0 || reset ? 1 : 0;
                    watch.accept(reply);
                    if (watch.points() > points) {
                        failedLoads = 0;
                        loads = 0;
                    }
                    return watch.setbacks() < MOST_SETBACKS && loads <= MOST_FAILED_LOADS;
                });
                throw CommonCode.SERVICE_ERROR.transientFailure("Firestore stopped sending changes.", null);
            } catch (TidemarkException e) {
                recover(e, watch.points() > before);
            }
        }

        private void recover(TidemarkException failure, boolean progressed) {
            if (failure.kind() == Kind.STOPPED) {
                throw failure;
            } else if (progressed) {
                // Progress earns a fresh set of attempts, whatever ended the call: a token that expires in the middle
                // of one looks like a revoked key. A fault that lasts ends the next call too.
                fromPresent = false;
                cutShort = failure.kind() == Kind.PASSING
                        ? failure
                        : CommonCode.SERVICE_ERROR.transientFailure("Firestore ended the listener.", failure);
            } else if (Failures.isRejection(failure) && !fromPresent) {
                // Neither how old a read time may be nor the status for one that is too old is documented.
                skip("Firestore no longer has the changes since the listener was last there.");
            } else {
                throw failure.kind() == Kind.PASSING ? counted(failure) : failure;
            }
        }

        /** An outage costs nothing and is outlasted, so a call counts only if Firestore was at work on it. */
        private TidemarkException counted(TidemarkException failure) {
            if (loads == 0 && failure.is(CommonCode.TIMED_OUT)) {
                // Throws if the silence is the network's.
                now();
                loads = 1;
            }
            failedLoads += Math.min(loads, 1 + watch.setbacks());
            return failedLoads < MOST_FAILED_LOADS ? failure : neverCurrent(failure);
        }

        private void skip(String reason) {
            watch.skipTo(now(), reason);
            fromPresent = true;
        }
    }
}
