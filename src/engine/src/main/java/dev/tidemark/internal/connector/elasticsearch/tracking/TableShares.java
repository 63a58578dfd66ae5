package dev.tidemark.internal.connector.elasticsearch.tracking;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.connector.elasticsearch.reading.Hit;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.Reconciliation;
import dev.tidemark.internal.spi.source.TableView;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The parts of a table that can be counted apart, each with the indices whose documents it holds. */
abstract sealed class TableShares {
    /** Saved counts miss a change that someone makes to the table during a publish, so they are not built on for longer. */
    private static final Duration BETWEEN_FULL_COUNTS = Duration.ofDays(1);

    private static final String COUNTED = "counted";

    /** When the whole table was last counted. */
    private record Counted(Instant at) {}

    final Reconciliation table;
    final Ledger before;
    private final Ledger saved;
    private final Instant now;
    private @Nullable Instant countedAt;
    final SortedMap<String, IndexMark> marks;

    private TableShares(Reconciliation table, Ledger ledger, Inquiry inquiry) {
        this.saved = Ledger.of(inquiry.position());
        this.now = inquiry.now();
        this.countedAt =
                inquiry.position().get(COUNTED, Counted.class).map(Counted::at).orElse(null);
        this.table = table;
        this.before = ledger;
        this.marks = new TreeMap<>(ledger.marks());
    }

    /** The marks of the indices in the source, by share. */
    abstract Map<String, List<IndexMark>> members();

    /** By share, the documents that the table knows of those indices. It takes a query. */
    Map<String, Long> count() {
        return inShares(countAll());
    }

    /** The same, by a query of only what this run changes if that will do. */
    Map<String, Long> recount() {
        return inShares(recountAll());
    }

    /** @param counts as {@link Reconciliation#recount} gives them */
    abstract Map<String, Long> inShares(Map<String, Long> counts);

    /** The same at the start, from memory if that still holds. It also ends the rows that no index is to keep. */
    abstract Map<String, Long> begin(boolean retains);

    /** Where the rows of these shares lie, apart from retained ones. Empty if the table cannot tell. */
    abstract List<Extent> extents(Set<String> shares);

    /** Whether the table counts every document of the source as one. */
    abstract boolean countsExactly();

    /** The rows that {@link #count} leaves out of a share, since their indices have left. */
    long retainedInShare() {
        return 0;
    }

    Ledger ledger() {
        return before.with(marks);
    }

    Position stamped(Position position) {
        return countedAt == null ? position : position.with(COUNTED, new Counted(countedAt));
    }

    Map<String, Long> recountAll() {
        return countedAt != null && Duration.between(countedAt, now).abs().compareTo(BETWEEN_FULL_COUNTS) < 0
                ? table.recount(saved.known())
                : countAll();
    }

    private Map<String, Long> countAll() {
        countedAt = now;
        return table.naming() == TableView.Naming.KEY
                ? table.countBySegment()
                : Map.of(Ledger.WHOLE_TABLE, table.count(List.of(Extent.ALL)).get(0));
    }

    boolean remembers() {
        return table.changesSincePosition().equals(OptionalLong.of(0))
                && before.balances().keySet().containsAll(members().keySet());
    }

    /** For keys that begin with their index's segment. */
    static final class BySegment extends TableShares {
        private final Map<String, String> copies;

        BySegment(Reconciliation table, Ledger ledger, Inquiry inquiry, Map<String, String> copies) {
            super(table, ledger, inquiry);
            this.copies = copies;
        }

        @Override
        Map<String, List<IndexMark>> members() {
            Map<String, List<IndexMark>> members = new TreeMap<>();
            marks.forEach((segment, mark) -> {
                if (!mark.departed()) {
                    members.put(segment, List.of(mark));
                }
            });
            return members;
        }

        @Override
        Map<String, Long> inShares(Map<String, Long> counts) {
            counts.forEach((segment, rows) -> marks.putIfAbsent(
                    segment, IndexMark.unread(Hit.unescape(segment), rows).retained(rows)));
            return withRetained(counts);
        }

        @Override
        Map<String, Long> begin(boolean retains) {
            Map<String, Long> counts;
            if (remembers() && copies.isEmpty()) {
                Map<String, Long> remembered = new HashMap<>();
                marks.forEach((segment, mark) -> remembered.put(segment, mark.documents()));
                before.balances().forEach((segment, balance) -> remembered.put(segment, balance.known()));
                counts = withRetained(remembered);
            } else {
                counts = recount();
            }
            copies.forEach((copy, original) -> table.supersede(Extent.under(copy), Extent.under(original)));
            Set<String> ended = new HashSet<>(copies.keySet());
            marks.forEach((segment, mark) -> {
                if (mark.departed() && !retains) {
                    ended.add(segment);
                }
            });
            if (!ended.isEmpty()) {
                table.complete(extents(ended));
                marks.keySet().removeAll(ended);
            }
            return counts;
        }

        @Override
        List<Extent> extents(Set<String> shares) {
            // Testing each row's name takes a warehouse as long as the rest of a count.
            return shares.containsAll(marks.keySet()) ? List.of(Extent.ALL) : Segments.extents(shares, marks.keySet());
        }

        @Override
        boolean countsExactly() {
            return true;
        }

        private Map<String, Long> withRetained(Map<String, Long> counts) {
            marks.replaceAll(
                    (segment, mark) -> mark.departed() ? mark.retained(counts.getOrDefault(segment, 0L)) : mark);
            marks.values().removeIf(mark -> mark.departed() && mark.documents() == 0);
            return counts;
        }
    }

    /** For keys that are made of fields, or hashed. Retained rows are then told from the others only by their cursors. */
    static final class Together extends TableShares {
        private final boolean mayHaveRetained;
        private final long erased;
        private final Supplier<OptionalLong> leastCursor;

        /** @param leastCursor of the documents in the source */
        Together(TableFiller filler, Ledger ledger, Inquiry inquiry, Supplier<OptionalLong> leastCursor) {
            super(filler.table(), ledger, inquiry);
            this.leastCursor = leastCursor;
            this.erased = inquiry.position().erased();
            this.mayHaveRetained = table.hasRows()
                    && inquiry.position().parts().isEmpty()
                    && !filler.view().indices().nameOneIndex(filler.view().layout());
        }

        @Override
        Map<String, List<IndexMark>> members() {
            return Map.of(
                    Ledger.WHOLE_TABLE,
                    marks.values().stream().filter(mark -> !mark.departed()).toList());
        }

        @Override
        Map<String, Long> inShares(Map<String, Long> counts) {
            return lessRetained(counts.getOrDefault(Ledger.WHOLE_TABLE, 0L));
        }

        @Override
        Map<String, Long> begin(boolean retains) {
            long known = remembers()
                    ? requireNonNull(before.balances().get(Ledger.WHOLE_TABLE)).known()
                    : recountAll().getOrDefault(Ledger.WHOLE_TABLE, 0L);
            if (!retains) {
                marks.values().removeIf(IndexMark::departed);
            } else if (mayHaveRetained) {
                // Nothing recorded which indices have left, so whatever is older than the source's documents counts.
                long surplus = known
                        - marks.values().stream()
                                .mapToLong(IndexMark::documents)
                                .sum();
                OptionalLong least = surplus > 0 ? leastCursor.get() : OptionalLong.empty();
                long older = least.isPresent() ? countBefore(least.getAsLong()) : surplus;
                if (older > 0) {
                    marks.put(
                            Ledger.WHOLE_TABLE,
                            IndexMark.unread(Ledger.WHOLE_TABLE, 0).retained(older));
                }
            } else if (erased > 0) {
                forgetErased(known);
            }
            return lessRetained(known);
        }

        /**
         * Only a shortfall shows that an erased document was a retained one. Going by the cursors instead would take
         * retained rows for deleted ones wherever the indices overlap in time.
         */
        private void forgetErased(long known) {
            Ledger.Balance last = before.balances().get(Ledger.WHOLE_TABLE);
            long expected =
                    marks.values().stream().mapToLong(IndexMark::documents).sum()
                            + (last != null && last.explained() ? Math.min(0, last.surplus()) : 0);
            long left = Math.min(erased, expected - known);
            for (Map.Entry<String, IndexMark> entry : marks.entrySet()) {
                IndexMark mark = entry.getValue();
                if (left > 0 && mark.departed()) {
                    long lost = Math.min(left, mark.documents());
                    entry.setValue(mark.retained(mark.documents() - lost));
                    left -= lost;
                }
            }
        }

        @Override
        List<Extent> extents(Set<String> shares) {
            long retained = ledger().retained();
            if (retained == 0) {
                return List.of(Extent.ALL);
            }
            OptionalLong least = leastCursor.get();
            return least.isPresent() && countBefore(least.getAsLong()) >= retained
                    ? List.of(new Extent.Cursors(least.getAsLong(), Long.MAX_VALUE))
                    : List.of();
        }

        /** Documents of several indices can share key and id. */
        @Override
        boolean countsExactly() {
            return false;
        }

        @Override
        long retainedInShare() {
            return ledger().retained();
        }

        private Map<String, Long> lessRetained(long known) {
            return Map.of(Ledger.WHOLE_TABLE, known - ledger().retained());
        }

        private long countBefore(long position) {
            return table.count(List.of(new Extent.Cursors(Long.MIN_VALUE, position)))
                    .get(0);
        }
    }
}
