package dev.tidemark.internal.connector.firestore.tracking;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.tidemark.internal.connector.firestore.client.Parallel;
import dev.tidemark.internal.connector.firestore.client.QueryPager;
import dev.tidemark.internal.connector.firestore.tracking.Narrowing.Difference;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.spi.source.Reconciliation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts along one axis once: compares the ranges, narrows those that differ, and stages what Firestore has there. */
final class CountPass {
    /** A delete and an insert then share a range once in a hundred times. */
    private static final int RANGES_PER_PAIR = 100;

    private static final int READINGS = 8;
    private static final int READS_PER_DIFFERENCE = 40;

    /** Ranges of fewer documents are read instead. */
    private static final int WORTH_COUNTING = 4;

    /**
     * @param documents in the ranges that were counted
     * @param differences that were found, as the sum of what each range was off by
     * @param missing those of them that the table lacked
     * @param unrepaired those of them that were left
     */
    record Result(int counted, int ranges, long documents, long differences, long missing, long unrepaired) {
        boolean isOnlyMissing() {
            return missing > 0 && missing == differences;
        }

        boolean isWhole() {
            return counted == ranges && unrepaired == 0;
        }
    }

    private final TrackedCollection source;
    private final Reconciliation table;
    private final TableCounts counts;
    private final CountBudget budget;
    private final CountAxis axis;
    private final Strays strays;
    private volatile @Nullable UncountableException obstacle;

    CountPass(
            TrackedCollection source,
            Reconciliation table,
            TableCounts counts,
            CountBudget budget,
            CountAxis axis,
            Strays strays) {
        this.source = source;
        this.table = table;
        this.counts = counts;
        this.budget = budget;
        this.axis = axis;
        this.strays = strays;
    }

    /** @param shift moves the edges between the ranges by so many cells */
    List<AxisRange> ranges(int shift) {
        List<AxisRange> cells = counts.cells(axis);
        int first = Math.min(cells.size(), shift % TableCounts.CELLS_PER_RANGE + 1);
        List<AxisRange> ranges = new ArrayList<>(List.of(AxisRange.join(cells.subList(0, first))));
        Lists.partition(cells.subList(first, cells.size()), TableCounts.CELLS_PER_RANGE)
                .forEach(some -> ranges.add(AxisRange.join(some)));
        return ranges;
    }

    /**
     * @param chosen some or all of so many {@link #ranges}, in their order
     * @param provesAbsence asked before a row is taken for gone
     */
    Result run(List<AxisRange> chosen, int ranges, BooleanSupplier provesAbsence) {
        List<Difference> all = Parallel.map(chosen, span -> new Difference(span, count(span)));
        long documents = all.stream().mapToLong(Difference::documents).sum();
        List<Difference> off = all.stream().filter(range -> range.size() > 0).toList();
        if (off.isEmpty()) {
            return new Result(chosen.size(), ranges, documents, 0, 0, 0);
        }
        axis.probe(source.database());
        return repair(narrow(off), chosen.size(), ranges, documents, provesAbsence);
    }

    /**
     * Follows a pass that found both missing and surplus rows, of which some may have cancelled. It counts in ranges so
     * small that this becomes unlikely, but spends no more than 40 reads for each difference found.
     */
    Optional<Result> runCloser(Result last, BooleanSupplier provesAbsence) {
        long pairs = LongMath.saturatedMultiply(last.missing(), last.differences() - last.missing());
        long ranges = Math.min(
                LongMath.saturatedMultiply(RANGES_PER_PAIR, pairs),
                Math.min(READS_PER_DIFFERENCE * last.differences(), Narrowing.MOST_MARKS));
        if (ranges < 2L * last.ranges() || budget.left() < WORTH_COUNTING * ranges) {
            return Optional.empty();
        }
        AxisRange whole = AxisRange.whole(AxisRange.rows(counts.cells(axis)));
        long step = whole.rows() / ranges;
        if (step < WORTH_COUNTING) {
            return Optional.of(
                    repair(List.of(new Difference(whole, count(whole))), 1, 1, last.documents(), provesAbsence));
        }
        List<AxisRange> fine = counts.cut(axis, List.of(whole), step).get(0);
        return Optional.of(run(fine, fine.size(), provesAbsence));
    }

    private Result repair(
            List<Difference> narrow, int counted, int ranges, long documents, BooleanSupplier provesAbsence) {
        List<Difference> taken = narrow.subList(0, Math.min(narrow.size(), budget.extentsLeft()));
        taken = taken.subList(
                0,
                table.roomFor(axis.extents(taken.stream().map(Difference::span).toList())));
        int straysBefore = strays.size();
        // Documents that the table lacks are changes, and no cost of counting. Strays only look like them.
        long lent = source.selection().hasWildcards() ? 0 : missing(taken);
        long rowsBefore = lent == 0 ? 0 : counts.rows();
        budget.lend(lent);
        List<Difference> read = stage(taken);
        boolean complete = !read.isEmpty() && provesAbsence.getAsBoolean();
        if (complete) {
            List<AxisRange> spans = joined(read);
            budget.useExtents(spans.size());
            table.complete(axis.extents(spans));
            counts.changed();
        }
        if (lent > 0) {
            // So do documents that share a key, where the table has no ids. They would be read for nothing by every
            // run.
            long gained = counts.rows() - rowsBefore + (complete ? size(read) - missing(read) : 0);
            budget.recall(Math.max(0, lent - Math.max(0, gained)));
        }
        long left = size(narrow) - (complete ? size(read) : 0);
        return new Result(
                counted, ranges, documents + straysBefore - strays.size(), size(narrow), missing(narrow), left);
    }

    /** More differences than a run can name one by one are read with their whole ranges, if the budget allows. */
    private List<Difference> narrow(List<Difference> off) {
        long documents = off.stream().mapToLong(Difference::documents).sum();
        if (size(off) > budget.extentsLeft() && documents <= budget.left()) {
            return off;
        }
        int some = Math.min(off.size(), budget.extentsLeft());
        List<Difference> narrow = new ArrayList<>(
                new Narrowing(axis, counts, this::count, budget::allowsRepair).narrow(off.subList(0, some)));
        narrow.addAll(off.subList(some, off.size()));
        return narrow;
    }

    /** Returns those that were read to their end. */
    private List<Difference> stage(List<Difference> ranges) {

        Map<Difference, List<String>> finished = new ConcurrentHashMap<>();
        AtomicInteger straysMet = new AtomicInteger();
        // Each reading becomes a staged file.
        List<Reconciliation.Reading> readings = Lists.partition(ranges, ranges.size() / READINGS + 1).stream()
                .<Reconciliation.Reading>map(some -> sink -> some.forEach(
                        range -> read(range, sink, straysMet).ifPresent(found -> finished.put(range, found))))
                .toList();
        try {
            table.stage(readings);
        } finally {
            counts.changed();
        }
        UncountableException reason = obstacle;
        if (reason != null) {
            throw reason;
        }
        List<Difference> read = ranges.stream().filter(finished::containsKey).toList();
        read.forEach(range -> strays.replace(range.span(), finished.getOrDefault(range, List.of())));
        return read;
    }

    /** Returns the places of the range's strays, or nothing if it was not read to its end. */
    private Optional<List<String>> read(Difference range, Consumer<Document> sink, AtomicInteger straysMet) {
        List<String> found = new ArrayList<>();
        if (range.documents() + strays.in(range.span()) == 0) {
            return Optional.of(found);
        } else if (obstacle != null || !budget.allowsRepair()) {
            return Optional.empty();
        }
        try {
            boolean whole = source.database()
                    .read(axis.query(range.span()).at(source.at()), QueryPager.Limits.ALL, reply -> {
                        String place = axis.place(reply.document());
                        Document document = source.selection().document(reply.encoded(), reply.readTime());
                        if (document != null) {
                            sink.accept(document);
                        } else if (found.add(place) && straysMet.incrementAndGet() > Strays.MOST) {
                            throw Strays.tooMany();
                        }
                        return budget.allowsRepair();
                    });
            return whole ? Optional.of(found) : Optional.empty();
        } catch (UncountableException e) {
            // The other readings end in good order, so that what they staged is whole.
            obstacle = e;
            return Optional.empty();
        }
    }

    private long count(AxisRange span) {
        return source.count(axis.query(span)) - strays.in(span);
    }

    private static long missing(List<Difference> ranges) {
        return ranges.stream()
                .mapToLong(range -> Math.max(0, range.documents() - range.span().rows()))
                .sum();
    }

    private static long size(List<Difference> ranges) {
        return ranges.stream().mapToLong(Difference::size).sum();
    }

    private static List<AxisRange> joined(List<Difference> ranges) {
        List<AxisRange> joined = new ArrayList<>();
        for (Difference range : ranges) {
            int last = joined.size() - 1;
            if (last >= 0
                    && Objects.equals(joined.get(last).until(), range.span().from())) {
                joined.set(last, AxisRange.join(List.of(joined.get(last), range.span())));
            } else {
                joined.add(range.span());
            }
        }
        return joined;
    }
}
