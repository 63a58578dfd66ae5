package dev.tidemark.internal.connector.firestore.tracking;

import static java.util.Objects.requireNonNullElse;

import com.google.firestore.v1.Cursor;
import dev.tidemark.api.Remedy;
import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.FirestoreCode;
import dev.tidemark.internal.connector.firestore.client.Protos;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.Reconciliation;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.support.Words;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds what no count can: edits that leave the cursor alone. It goes round the collection as its budget allows. Where
 * the position may hold no name, it saves up and makes each pass in one run.
 */
public final class Audit {
    static final long LEAST_PER_DAY = 20_000;
    private static final int DAYS_PER_PASS = 30;
    private static final int DOCUMENTS_PER_READER = 100_000;
    private static final int MOST_PARTS = 256;
    private static final String BUDGET = "auditBudget";

    private final TrackedCollection source;
    private final Reconciliation table;
    private final TableCounts counts;
    private final Inquiry inquiry;
    private final Scan scan;
    private final AuditProgress.Start start;
    private final long size;
    private ReadBudget budget;
    private AuditProgress progress;

    /** @param size what a read of every document is billed */
    Audit(
            TrackedCollection source,
            Reconciliation table,
            TableCounts counts,
            Inquiry inquiry,
            Scan scan,
            AuditProgress.Start start,
            @Nullable Long perDay,
            long size) {
        this.source = source;
        this.table = table;
        this.counts = counts;
        this.inquiry = inquiry;
        this.scan = scan;
        this.start = start;
        this.size = size;
        budget = budget(inquiry, perDay, size);
        progress = AuditProgress.in(inquiry.position(), inquiry.lookback());
    }

    /** @param perDay null for the default */
    public static ReadBudget budget(Inquiry inquiry, @Nullable Long perDay, long size) {
        long daily = requireNonNullElse(perDay, Math.max(LEAST_PER_DAY, (size + DAYS_PER_PASS - 1) / DAYS_PER_PASS));
        return ReadBudget.of(inquiry.position(), BUDGET, daily, daily == 0 ? 0 : size, inquiry.now());
    }

    /** The documents that a run would check now. */
    static long share(Inquiry inquiry, ReadBudget budget, long size, boolean resumable) {
        if (inquiry.scheduled() && AuditProgress.in(inquiry.position(), 0).isResting(inquiry.now())) {
            return 0;
        }
        return budget.left() >= size || resumable ? Math.max(0, Math.min(size, budget.left())) : 0;
    }

    /** Checks this run's share. Returns the number of documents in the collection, if that was all of them. */
    OptionalLong advance() {
        boolean resumable = source.hasNamesInOrder(table.naming());
        long share = share(inquiry, budget, size, resumable);
        if (share == 0) {
            return OptionalLong.empty();
        }
        AuditProgress.Start checked = progress.checked();
        AuditPass pass = new AuditPass(
                source,
                checked == null
                        ? null
                        : new MissedWrites(
                                source.selection().values(),
                                checked.asOf(),
                                checked.floor(),
                                progress.lookback(),
                                scan,
                                start.asOf()));
        // The scheduler only finishes a pass that is under way, so as to check no document twice in a day.
        boolean whole = share == size && (progress.after() == null || !inquiry.scheduled() || !resumable);
        AuditProgress.Start begun = whole ? start : requireNonNullElse(progress.begun(), start);
        stage(pass, share, whole ? everything(pass) : List.of(pass.reading(rest(), share)));
        String stoppedAt = pass.stoppedAt();
        progress = stoppedAt == null
                ? AuditProgress.finished(begun, inquiry.now(), whole ? inquiry.lookback() : progress.lookback())
                : progress.reached(begun, stoppedAt);
        warn(pass.editsBehindTheCursor());
        return whole ? OptionalLong.of(pass.documents()) : OptionalLong.empty();
    }

    /**
     * Stages every document and ends the other rows, if enough is saved up. Returns how many there are.
     *
     * @param urgent the table is known to differ
     */
    OptionalLong sweep(boolean urgent) {
        if (budget.left() < size || (!urgent && inquiry.scheduled() && progress.isResting(inquiry.now()))) {
            return OptionalLong.empty();
        }
        AuditPass pass = new AuditPass(source, null);
        stage(pass, size, everything(pass));
        table.complete(List.of(Extent.ALL));
        counts.changed();
        progress = AuditProgress.finished(start, inquiry.now(), inquiry.lookback());
        return OptionalLong.of(pass.documents());
    }

    @Nullable
    Instant since() {
        return progress.since();
    }

    Position spending() {
        return Position.NONE.with(BUDGET, budget);
    }

    Position position() {
        return progress.position().with(spending());
    }

    private void stage(AuditPass pass, long expected, List<Reconciliation.Reading> readings) {
        if (expected > LEAST_PER_DAY) {
            // A process that is killed in a long pass cannot say afterwards what it spent.
            table.remember(Position.NONE.with(BUDGET, budget.less(expected)));
        }
        try {
            table.stage(readings);
        } finally {
            budget = budget.less(pass.listed());
            if (pass.staged() > 0) {
                counts.changed();
            }
        }
    }

    private List<Reconciliation.Reading> everything(AuditPass pass) {
        CollectionQuery query = source.everything().query();
        int parts = (int) Math.min(MOST_PARTS, size / DOCUMENTS_PER_READER);
        if (parts < 2) {
            return List.of(pass.reading(query, Long.MAX_VALUE));
        }
        return source.ranges(query).refinedFor(parts, 0.3).parts(parts).stream()
                .map(part -> pass.reading(query.between(part.start(), part.end()), Long.MAX_VALUE))
                .toList();
    }

    private CollectionQuery rest() {
        String after = progress.after();
        return source.everything()
                .query()
                .between(
                        after == null
                                ? null
                                : Cursor.newBuilder()
                                        .addValues(Protos.reference(after))
                                        .build(),
                        null);
    }

    private void warn(long edits) {
        var cursor = scan.cursor();
        if (edits > 0 && cursor != null) {
            table.events()
                    .warn(FirestoreCode.CURSOR_MISSES_CHANGES.warning(
                            "The audit found " + Words.count(edits, "edit") + " that did not move the cursor "
                                    + cursor.field()
                                    + ", so this cursor misses changes. Such edits reach the table only when the audit comes round to them."
                                    + " Set the field on every write, or follow the collection.",
                            Remedy.FOLLOW));
        }
    }
}
