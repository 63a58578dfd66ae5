package dev.tidemark.internal.follow;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Findings;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.table.Blueprint;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Streams changes into a tail. A batch whose stream ends under it goes to the next tail whole, and the fold leaves out
 * what it then finds twice.
 */
final class TailOutlet implements Outlet {
    private final Session session;
    private final Flusher flusher;
    private final Pace pace;
    private final TailStarter starter;
    private final FoldSchedule folds;

    /** Whole numbers' columns that met a fraction and cannot be widened. Finding that out can take a billed query. */
    private final Set<FieldPath> narrow = new HashSet<>();

    private @Nullable OpenTail tail;
    private @Nullable FeedPosition saved;
    private Instant restedAt = Instant.MIN;

    TailOutlet(Session session, Flusher flusher, Repairs repairs, Duration flush, Pace pace) {
        this.session = session;
        this.flusher = flusher;
        this.pace = pace;
        starter = new TailStarter(session, flusher);
        folds = new FoldSchedule(session, flusher, repairs, starter, flush, pace);
    }

    @Override
    public void open() {
        current();
    }

    @Override
    public long deliver(ChangeSet batch, FeedPosition until) {
        while (true) {
            List<byte[]> lines = encode(batch.changes());
            int rows = lines.size();
            if (rows > 0) {
                folds.noteChange();
            }
            if (append(lines, until)) {
                return rows;
            }
        }
    }

    @Override
    public @Nullable FeedPosition saved() {
        return saved;
    }

    @Override
    public void save(FeedPosition position) {
        if (!append(new ArrayList<>(), position)) {
            append(new ArrayList<>(), position);
        }
    }

    @Override
    public void saveAtStop(FeedPosition position) {
        if (tail != null) {
            tail.appendLast(position);
        }
    }

    @Override
    public Duration savesEvery() {
        return pace.streamedPositions();
    }

    @Override
    public Duration gather() {
        return pace.gather();
    }

    @Override
    public Duration leastGap() {
        return Duration.ZERO;
    }

    @Override
    public void tend(@Nullable Runnable count, Runnable prune) {
        tail = folds.tend(current(), count, prune);
    }

    @Override
    public void close() {
        folds.close();
        end();
    }

    /** @return false if the stream has ended */
    private boolean append(List<byte[]> lines, FeedPosition until) {
        Appender.Result result = current().append(lines, until);
        if (result == Appender.Result.REFUSED) {
            throw WarehouseCode.ROW_TOO_LARGE.needsFix(
                    "A row for " + session.table().name() + " is more than BigQuery takes in one streamed request.",
                    "Leave out the largest fields with fields.exclude, or make the transform return less.");
        } else if (result == Appender.Result.ENDED) {
            end();
            return false;
        }
        saved = until;
        return true;
    }

    /** For the tail that is current afterwards, which is a new one if the rows need columns. */
    private List<byte[]> encode(List<Change> changes) {
        OpenTail known = current();
        Session quiet = flusher.quiet();
        Encoder frozen = quiet.conversion()
                .frozenEncoder(known.blueprint(), known.baseline().columns());
        return encode(changes, quiet, known, frozen).orElseGet(() -> {
            Blueprint blueprint = fitted(known, frozen.findings()).blueprint();
            Encoder settled = quiet.conversion().finalEncoder(blueprint.schema(), blueprint.cursor());
            return encode(changes, quiet, current(), settled).orElseThrow();
        });
    }

    /** Empty if a row has to wait for a column. The encoder's findings then tell what all of the rows need. */
    private Optional<List<byte[]>> encode(List<Change> changes, Session quiet, OpenTail into, Encoder encoder) {
        List<byte[]> lines = new ArrayList<>();
        AtomicBoolean waits = new AtomicBoolean();
        RowShaper shaper = new RowShaper(
                quiet.conversion(),
                into.blueprint(),
                row -> Optional.ofNullable(encoder.encode(row))
                        .ifPresentOrElse(line -> lines.add(line.toByteArray()), () -> waits.set(true)));
        Writes.of(changes, session.export(), shaper::add);
        shaper.finish();
        if (waits.get()) {
            return Optional.empty();
        }
        encoder.findings().warnings().forEach(quiet.events()::warn);
        return Optional.of(lines);
    }

    private OpenTail fitted(OpenTail known, Findings findings) {
        findings.fractions().removeAll(narrow);
        if (starter.resolve(known.baseline(), known.blueprint(), findings)
                .equals(known.blueprint().schema())) {
            narrow.addAll(Sets.difference(findings.fractions(), findings.big()));
            return known;
        }
        OpenTail wider = start(findings);
        end();
        tail = wider;
        return wider;
    }

    private OpenTail current() {
        if (tail == null) {
            tail = start(Findings.none());
        }
        return tail;
    }

    /** Waits its turn, so that a source in which every document brings a new field cannot use up a quota. */
    private OpenTail start(Findings findings) {
        Instant now = Instant.now();
        restedAt = Comparators.max(restedAt, now.minus(pace.growth().multipliedBy(Pace.TAILS_AT_ONCE)));
        Retries.pause(Comparators.max(Duration.ZERO, Duration.between(now, restedAt)));
        OpenTail started = starter.start(findings);
        restedAt = restedAt.plus(pace.growth());
        return started;
    }

    private void end() {
        if (tail != null) {
            tail.close();
            tail = null;
        }
    }
}
