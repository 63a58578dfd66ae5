package dev.tidemark.internal.connector.firestore.tracking;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.Failures;
import dev.tidemark.internal.connector.firestore.reading.Ranges;
import dev.tidemark.internal.connector.firestore.reading.RecentRange;
import dev.tidemark.internal.connector.firestore.reading.Selection;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.Reconciled;
import dev.tidemark.internal.spi.source.Reconciled.Finding;
import dev.tidemark.internal.spi.source.Reconciliation;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.TableView;
import dev.tidemark.internal.spi.source.Tracker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds a collection's changes in three ways. The cursor finds most of them, at once. Counts find documents that have come
 * or gone, for a thousandth of a read each. The audit finds the remaining edits, in turns.
 */
public final class FirestoreTracker implements Tracker {
    private static final long WORTH_REMEMBERING = 500;
    private static final Duration MONTH = Duration.ofDays(30);

    /**
     * @param auditPerDay null for the default
     * @param scanAllowance an export that has no cursor is read whole by every run, if a month of that takes no more reads
     */
    public record Policy(@Nullable Long auditPerDay, long scanAllowance, long countsPerDay) {}

    private final Database database;
    private final Selection selection;
    private final Ranges.Counter counter;
    private final RecentRange range;
    private final Policy policy;

    public FirestoreTracker(
            Database database, Selection selection, Ranges.Counter counter, RecentRange range, Policy policy) {
        this.database = database;
        this.selection = selection;
        this.counter = counter;
        this.range = range;
        this.policy = policy;
    }

    @Override
    public Scan scan(Inquiry inquiry, TableView table) {
        Scan suggested = inquiry.suggested();
        Scan scan = suggested.asOf() != null ? suggested : suggested.asOf(database.readTime(selection.unfiltered()));
        Cursor cursor = scan.cursor();
        Long from = scan.from();
        boolean routine = inquiry.reach() == Inquiry.Reach.CHANGES;
        if (cursor == null && policy.scanAllowance() > 0 && (!routine || isAffordable(inquiry))) {
            boolean avoidable =
                    inquiry.export().cursor() == null && !isReplaced(inquiry) && (routine || !table.hasRows());
            return avoidable ? ScheduledScans.noted(scan, inquiry.export()) : scan;
        } else if (!routine) {
            return scan;
        } else if (cursor == null) {
            return scan.changesFrom(null);
        }
        return from == null || scan.whole() ? scan : range.open(inquiry, scan, cursor, from);
    }

    @Override
    public Reconciled reconcile(Inquiry inquiry, Scan scan, Snapshot snapshot, Reconciliation table) {
        Reconciled found = compare(inquiry, scan, table);
        boolean byCounts = inquiry.export().cursor() == null
                && inquiry.reach() != Inquiry.Reach.COUNTS
                && !alwaysScans(inquiry, scan);
        return byCounts
                ? found.withCaveat(
                        policy.auditPerDay() != null && policy.auditPerDay() == 0
                                ? "With no cursor and no audit, runs go by counts. They find new and deleted documents, but no edits."
                                : "With no cursor, runs go by counts and the audit. They find new and deleted documents at once, and an edit when the audit reaches it.")
                : found;
    }

    private Reconciled compare(Inquiry inquiry, Scan scan, Reconciliation table) {
        Instant asOf = requireNonNull(scan.asOf());
        boolean whole = scan.whole() && inquiry.reach() != Inquiry.Reach.COUNTS;
        if (whole && scan.provesAbsence()) {
            table.complete(List.of(Extent.ALL));
        }
        if (whole && (scan.only() != null || alwaysScans(inquiry, scan))) {
            // No later run would use the table's counts.
            return Reconciled.of(
                    new Finding.Matches(),
                    scan.only() != null
                            ? inquiry.position()
                            : AuditProgress.finished(
                                            new AuditProgress.Start(asOf, Long.MIN_VALUE),
                                            inquiry.now(),
                                            inquiry.lookback())
                                    .position(),
                    null,
                    asOf);
        }
        // A long scan, or one that is resumed, outlasts the hour for which Firestore keeps a time.
        boolean recent = database.remembers(selection.unfiltered(), asOf);
        TrackedCollection source = collection(inquiry, scan, recent ? asOf : database.readTime(selection.unfiltered()));
        TableCounts counts = new TableCounts(table, inquiry.position(), inquiry.origin());
        CountBudget budget = new CountBudget(database, inquiry.position(), policy.countsPerDay(), inquiry.now());
        CollectionCounts check = new CollectionCounts(source, table, counts, budget, inquiry.position(), inquiry.now());
        if (inquiry.reach() == Inquiry.Reach.COUNTS) {
            // No position is saved after these counts, so only what is remembered at once is charged.
            counts.changed();
            CollectionCounts.Result counted = remembering(table, counts, budget::ifTheRunFails, check::take);
            // The table has every write, so no arrival can have cancelled a delete in equal totals.
            boolean proved = counted.finding() instanceof Finding.Unchecked
                    && counted.documents() != null
                    && !source.countsTooMany();
            return Reconciled.of(
                    proved ? new Finding.Matches() : counted.finding(),
                    inquiry.position(),
                    counted.documents(),
                    AuditProgress.in(inquiry.position(), 0).since());
        }
        Cursor cursor = scan.cursor();
        Position position = cursor == null
                ? inquiry.position()
                : inquiry.position().with(range.close(inquiry, scan, cursor, asOf, recent));
        AuditProgress.Start start =
                new AuditProgress.Start(asOf, RecentRange.floor(position, cursor, inquiry.lookback()));
        if (whole) {
            counts.changed();
            return Reconciled.of(
                    new Finding.Matches(),
                    check.save(position)
                            .with(AuditProgress.finished(start, inquiry.now(), inquiry.lookback())
                                    .position()),
                    null,
                    asOf);
        }
        CollectionCounts.Result counted = remembering(table, counts, budget::ifTheRunFails, check::take);
        Audit audit = new Audit(source, table, counts, inquiry, scan, start, policy.auditPerDay(), check.size());
        CollectionCounts.Result result = remembering(
                table,
                counts,
                () -> budget.ifTheRunFails().with(audit.spending()),
                () -> audited(counted, check, audit, counts));
        return Reconciled.of(
                result.finding(),
                check.save(position).with(budget.ifTheRunSucceeds()).with(audit.position()),
                result.documents(),
                audit.since());
    }

    @Override
    public CheckingCost cost(Inquiry inquiry, Scan scan, Duration interval) {
        if (alwaysScans(inquiry, scan)) {
            return new CheckingCost(0, 0, 0);
        }
        TrackedCollection source = collection(inquiry, scan, database.readTime(selection.unfiltered()));
        long size = TableCounts.lastRows(inquiry.position())
                .orElseGet(() -> source.count(source.everything().query()));
        long pass = CollectionCounts.reads(size);
        long counting = Math.min(
                policy.countsPerDay(),
                scan.cursor() == null ? pass : size <= CollectionCounts.SMALL_TABLE ? 2 * pass : pass + pass / 3);
        ReadBudget budget = Audit.budget(inquiry, policy.auditPerDay(), size);
        long runs = MONTH.toSeconds() / Math.max(1, interval.toSeconds());
        long days = MONTH.toDays();
        long monthly = Math.min(runs * counting, days * policy.countsPerDay())
                + Math.min(Math.min(runs, days) * size, LongMath.saturatedMultiply(days, budget.perDay()));
        return scan.whole()
                ? new CheckingCost(0, 0, monthly)
                : new CheckingCost(counting, Audit.share(inquiry, budget, size, true), monthly);
    }

    /** Saves what the work spent at once, if the run has failed or, having something to publish, still can. */
    private <T> T remembering(Reconciliation table, TableCounts counts, Supplier<Position> spending, Supplier<T> work) {
        long before = database.billedReads();
        boolean failed = true;
        try {
            T result = work.get();
            failed = false;
            return result;
        } finally {
            if ((failed || counts.hasChanged()) && database.billedReads() - before >= WORTH_REMEMBERING) {
                table.remember(spending.get());
            }
        }
    }

    /** While only a sweep can help, the audit saves up for that. */
    private static CollectionCounts.Result audited(
            CollectionCounts.Result counted, CollectionCounts check, Audit audit, TableCounts counts) {
        CollectionCounts.Result result = counted;
        try {
            if (!result.needsSweep()) {
                long before = counts.rows();
                OptionalLong documents = audit.advance();
                if (counts.rows() != before) {
                    // The audit has staged a document that the counts did not miss, so a delete had cancelled it.
                    result = check.take();
                }
                // The table has every document that the audit saw. With no more rows than those, it has no others.
                if (documents.isPresent() && documents.getAsLong() == counts.rows()) {
                    return matching(documents);
                }
            }
            OptionalLong swept = result.needsSweep()
                    ? audit.sweep(result.finding() instanceof Finding.Differs)
                    : OptionalLong.empty();
            if (swept.isPresent()) {
                check.swept();
                return matching(swept);
            }
        } catch (TidemarkException e) {
            if (!Failures.lacksIndex(e) && !Failures.isRejection(e)) {
                throw e;
            }
            return CollectionCounts.Result.unchecked("The collection could not be audited. " + e.getMessage());
        }
        return result;
    }

    private static CollectionCounts.Result matching(OptionalLong documents) {
        return new CollectionCounts.Result(new Finding.Matches(), documents.getAsLong(), false);
    }

    private boolean alwaysScans(Inquiry inquiry, Scan scan) {
        return isReplaced(inquiry) || (scan.cursor() == null && policy.scanAllowance() > 0 && scan.whole());
    }

    private boolean isAffordable(Inquiry inquiry) {
        return ScheduledScans.fit(
                policy.scanAllowance(),
                inquiry.export(),
                () -> TableCounts.lastRows(inquiry.position())
                        .orElseGet(() -> counter.count(selection.query()).documents()));
    }

    private static boolean isReplaced(Inquiry inquiry) {
        return inquiry.export().destination().mode() == Destination.Mode.REPLACE;
    }

    private TrackedCollection collection(Inquiry inquiry, Scan scan, Instant at) {
        return new TrackedCollection(
                database,
                selection,
                counter,
                scan.cursor(),
                inquiry.origin(),
                inquiry.export().firebase() != null,
                at);
    }
}
