package dev.tidemark.internal.connector.firestore.tracking;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.firestore.client.Failures;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.Reconciled.Finding;
import dev.tidemark.internal.spi.source.Reconciliation;
import dev.tidemark.internal.spi.source.TableView;
import dev.tidemark.internal.support.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds the collection against the table by counts, and repairs what differs.
 *
 * <p>A delete and an insert in one range cancel. So the edges shift from pass to pass, and the documents are also counted
 * by cursor, where two that are neighbours by name are usually far apart.
 */
final class CollectionCounts {
    private static final String PART = "counting";
    private static final int MOST_RECOUNTS = 3;

    /** Up to this size, every run counts by cursor too. Beyond it, every third does. */
    static final int SMALL_TABLE = 32_000;

    private static final Duration PAUSE = Duration.ofDays(7);

    /**
     * @param documents null unless all were counted
     * @param needsSweep the totals differ, and only a read of every document can tell where
     */
    record Result(Finding finding, @Nullable Long documents, boolean needsSweep) {
        static Result unchecked(String reason) {
            return new Result(new Finding.Unchecked(reason), null, false);
        }
    }

    /**
     * @param turn counts the runs
     * @param next the range to go on with, where the budget does not reach to all
     * @param paused axes along which counts proved nothing, so that not every run pays for finding that out
     * @param surplus what Firestore's total had beyond the table's when they were last known to match
     */
    private record Saved(int turn, int next, Map<String, Pause> paused, long surplus) {}

    private record Pause(Instant since, String reason) {}

    private final TrackedCollection source;
    private final Reconciliation table;
    private final TableCounts counts;
    private final CountBudget budget;
    private final List<CountAxis> axes;
    private final Instant now;
    private final int turn;
    private final Map<String, Pause> paused;
    private final Map<CountAxis, Strays> strays = new HashMap<>();
    private int next;
    private long surplus;
    private @Nullable Long total;

    /** Rows were taken for gone by their cursor, and their names have yet to be counted. */
    private boolean unconfirmed;

    CollectionCounts(
            TrackedCollection source,
            Reconciliation table,
            TableCounts counts,
            CountBudget budget,
            Position position,
            Instant now) {
        this.source = source;
        this.table = table;
        this.counts = counts;
        this.budget = budget;
        this.now = now;
        Saved saved = position.get(PART, Saved.class).orElse(new Saved(0, 0, Map.of(), 0));
        turn = saved.turn();
        next = saved.next();
        surplus = saved.surplus();
        paused = new TreeMap<>(saved.paused());
        paused.values()
                .removeIf(pause -> Duration.between(pause.since(), now).abs().compareTo(PAUSE) > 0);
        axes = source.axes(table.naming());
        axes.forEach(axis -> strays.put(axis, new Strays(axis, position)));
    }

    Result take() {
        return budget.charging(() -> {
            try {
                return byBestAxis();
            } catch (TidemarkException e) {
                if (unconfirmed || !(Failures.isRejection(e) || Failures.lacksIndex(e))) {
                    throw e;
                }
                return Result.unchecked("The collection could not be counted. " + e.getMessage());
            }
        });
    }

    /** What a read of every document is billed, as far as is known. */
    long size() {
        return total != null ? total : counts.rows() + surplus();
    }

    /** Every document was just read, and the table matches. */
    void swept() {
        surplus = size() - counts.rows();
    }

    Position save(Position position) {
        Position saved = counts.save(position, usable())
                .with(PART, new Saved((turn + 1) % TableCounts.CELLS_PER_RANGE, next, paused, surplus));
        for (Strays some : strays.values()) {
            saved = some.save(saved);
        }
        return saved;
    }

    private Result byBestAxis() {
        for (CountAxis axis : usable()) {
            try {
                return axis instanceof NameAxis ? byNames(axis) : byCursors(axis);
            } catch (UncountableException e) {
                pause(axis, String.valueOf(e.getMessage()));
            }
        }
        String reason = paused.values().stream()
                .map(Pause::reason)
                .findFirst()
                .orElse("This export cannot be counted by ranges of names or of cursors.");
        return withTotals(Result.unchecked(reason + " Only the audit compares it with the table."));
    }

    private Result byNames(CountAxis names) {
        CountPass.Result last = pass(names, turn, () -> true);
        boolean due = turn == 0 || counts.rows() <= SMALL_TABLE;
        int disagreements = 0;
        for (int recount = 1; recount <= MOST_RECOUNTS && last.isWhole(); recount++) {
            if (budget.left() < 2L * reads(counts.rows())) {
                return result(last);
            }
            boolean found = last.differences() > 0;
            if ((found || (due && recount == 1)) && secondOpinionDiffers(recount)) {
                found = true;
                disagreements++;
            }
            if (!found) {
                return result(last);
            }
            last = recount(names, last, recount, () -> true);
            unconfirmed = false;
        }
        if (disagreements == MOST_RECOUNTS) {
            pause(axes.get(1), "The table and Firestore sort the cursors differently.");
        }
        return last.isWhole() && last.differences() > 0 ? unsettled() : result(last);
    }

    /** A row that is missed here may belong to a document that has lost its cursor. The next count by name restores it. */
    private boolean secondOpinionDiffers(int recount) {
        if (usable().size() < 2 || budget.extentsLeft() < TableView.MOST_EXTENTS / 2) {
            return false;
        }
        CountAxis cursors = axes.get(1);
        try {
            return pass(cursors, turn + recount, () -> unconfirmed = budget.left() > 2L * reads(counts.rows()))
                            .differences()
                    > 0;
        } catch (UncountableException e) {
            pause(cursors, String.valueOf(e.getMessage()));
            return true;
        }
    }

    private Result byCursors(CountAxis cursors) {
        boolean wholeCollection = source.origin() == null;
        BooleanSupplier provesAbsence = () -> !wholeCollection || cursorlessAgree(cursors);
        CountPass.Result last = pass(cursors, turn, provesAbsence);
        for (int recount = 1;
                last.isWhole() && last.differences() > 0 && budget.left() > reads(counts.rows());
                recount++) {
            if (recount > MOST_RECOUNTS) {
                return unsettled();
            }
            last = recount(cursors, last, recount, provesAbsence);
        }
        return wholeCollection && last.counted() == last.ranges() ? withTotals(result(last)) : result(last);
    }

    /** If not, a row that seems gone may belong to a document that has only lost its cursor. */
    private boolean cursorlessAgree(CountAxis cursors) {
        if (budget.left() < 2L * reads(counts.rows())) {
            return false;
        }
        long tracked = source.count(cursors.query(AxisRange.whole(0)))
                - strays(cursors).size();
        return total() - surplus() - tracked == counts.rows() - AxisRange.rows(counts.cells(cursors));
    }

    /** Equal totals leave the result as it is, since changes that cancel are too likely in one range. */
    private Result withTotals(Result partial) {
        if (total == null && budget.left() < reads(counts.rows())) {
            return Result.unchecked("The day's budget for counting is spent.");
        }
        long documents = total() - surplus();
        if (documents == counts.rows()) {
            return new Result(partial.finding(), documents, false);
        }
        String remedy =
                " Counts cannot tell which documents differ, so the audit reads all of them once its budget allows.";
        return source.countsTooMany()
                ? new Result(
                        new Finding.Unchecked(
                                "Firestore's count differs from the table's, but it can hold documents that are not exported."
                                        + remedy),
                        null,
                        true)
                : new Result(
                        new Finding.Differs("Firestore's count differs from the table's." + remedy), documents, true);
    }

    private CountPass.Result recount(CountAxis axis, CountPass.Result last, int number, BooleanSupplier provesAbsence) {
        long rows = counts.rows();
        CountPass.Result again = new CountPass(source, table, counts, budget, axis, strays(axis))
                .runCloser(last, provesAbsence)
                .orElseGet(() -> pass(axis, turn + number, provesAbsence));
        if (last.isOnlyMissing() && again.isOnlyMissing() && again.isWhole() && counts.rows() == rows) {
            throw new UncountableException(
                    "Some documents share a key, and the table has no ids that tell them apart.");
        }
        return again;
    }

    private CountPass.Result pass(CountAxis axis, int shift, BooleanSupplier provesAbsence) {
        CountPass pass = new CountPass(source, table, counts, budget, axis, strays(axis));
        List<AxisRange> ranges = pass.ranges(shift);
        List<AxisRange> chosen = budget.afford(ranges, next);
        CountPass.Result result = pass.run(chosen, ranges.size(), provesAbsence);
        if (chosen.size() < ranges.size() && result.unrepaired() == 0) {
            next = (next + chosen.size()) % ranges.size();
        }
        return result;
    }

    private static Result result(CountPass.Result last) {
        Long documents = last.counted() == last.ranges() ? last.documents() : null;
        if (last.unrepaired() > 0) {
            return new Result(
                    new Finding.Differs("At least " + Words.count(last.unrepaired(), "difference")
                            + " could not be repaired in one run. The next runs go on with them."),
                    documents,
                    false);
        }
        return documents == null
                ? Result.unchecked("The day's budget for counting reached to " + last.counted()
                        + " of the collection's " + last.ranges() + " ranges. The next runs count the others.")
                : new Result(new Finding.Matches(), documents, false);
    }

    private static Result unsettled() {
        return Result.unchecked("Each recount found differences. They were repaired, and the next run counts again.");
    }

    private long surplus() {
        return Math.max(
                surplus, strays.values().stream().mapToLong(Strays::size).max().orElse(0));
    }

    private long total() {
        if (total == null) {
            total = source.count(source.everything().query());
        }
        return total;
    }

    private List<CountAxis> usable() {
        return axes.stream().filter(axis -> !paused.containsKey(axis.id())).toList();
    }

    private Strays strays(CountAxis axis) {
        return requireNonNull(strays.get(axis));
    }

    private void pause(CountAxis axis, String reason) {
        paused.put(axis.id(), new Pause(now, reason));
    }

    /** About what one pass costs. */
    static long reads(long documents) {
        return Math.max(Math.min(documents / TableCounts.CELLS_PER_RANGE + 1, 33), documents / 990 + 1);
    }
}
