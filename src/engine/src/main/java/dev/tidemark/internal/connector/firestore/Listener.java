package dev.tidemark.internal.connector.firestore;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.spi.source.ChangeFeed;
import dev.tidemark.internal.spi.source.Notice;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The raw Listen call, made again whenever it ends. The client's own listener would hold the whole collection in memory.
 * It resumes by read time and not by token, since a run can give a time, and a time can be counted at.
 */
final class Listener implements ChangeFeed {
    private static final int MOST_SETBACKS = 3;

    private final Database database;
    private final Selection selection;
    private final Ranges.Counter counter;

    Listener(Database database, Selection selection, Ranges.Counter counter) {
        this.database = database;
        this.selection = selection;
        this.counter = counter;
    }

    @Override
    public Instant now() {
        return database.readTime(selection.unfiltered());
    }

    @Override
    public Optional<Count> count(Instant at) {
        try {
            CollectionQuery then = selection.query().at(Protos.timestamp(Times.micros(at)));
            return Optional.of(new Count(counter.count(then).documents(), !selection.hasWildcards()));
        } catch (TidemarkException e) {
            // Firestore keeps a read time for an hour.
            if (Failures.isRejection(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public void listen(Instant from, boolean deletes, Consumer<Notice> sink) {
        Calls calls = new Calls(
                new Watch(selection, new Tally(time -> count(time).map(Count::documents)), from, deletes, sink));
        while (true) {
            database.retries().run(calls::attempt);
        }
    }

    private final class Calls {
        private final Watch watch;
        private @Nullable TidemarkException cutShort;
        private boolean fromPresent;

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
            try {
                database.listen(selection.query().listenFrom(watch.position()), reply -> {
                    watch.accept(reply);
                    return watch.setbacks() < MOST_SETBACKS;
                });
                throw TidemarkException.transientFault("Firestore stopped sending changes.", null);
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
                        : TidemarkException.transientFault("Firestore ended the listener.", failure);
            } else if (Failures.isRejection(failure) && !fromPresent) {
                // Neither how old a read time may be nor the status for one that is too old is documented.
                skip("Firestore no longer has the changes since the listener was last there.");
            } else {
                throw failure;
            }
        }

        private void skip(String reason) {
            watch.skipTo(now(), reason);
            fromPresent = true;
        }
    }
}
