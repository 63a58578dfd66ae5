package dev.tidemark.internal.connector.elasticsearch.tracking;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.connector.elasticsearch.client.Caveat;
import dev.tidemark.internal.connector.elasticsearch.reading.Layout;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Reconciled;
import dev.tidemark.internal.support.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Holds the table's counts against the indices'. Once every write is staged, the table has all the source's documents, so
 * what it has beyond them was deleted. Ids are compared only in the indices whose count is off.
 */
final class CountCheck {
    private final TableFiller filler;
    private final TableShares shares;
    private final DeleteSearch search;
    private final SearchQuery range;
    private final Set<String> whole;
    private final boolean replaces;
    private final boolean ignoresDeletes;
    private final boolean exact;
    private final Map<String, List<IndexMark>> members;
    private Map<String, Long> known = Map.of();

    /**
     * @param range the documents that the table is to hold
     * @param whole the indices of which every document is staged
     */
    CountCheck(
            TableFiller filler,
            TableShares shares,
            DeleteSearch search,
            Inquiry inquiry,
            SearchQuery range,
            Set<String> whole) {
        this.filler = filler;
        this.shares = shares;
        this.search = search;
        this.range = range;
        this.whole = new TreeSet<>(whole);
        this.replaces = inquiry.export().destination().mode() == Destination.Mode.REPLACE;
        this.ignoresDeletes = !replaces && inquiry.export().deletes() == Export.Deletes.IGNORE;
        // A range of the cursor can select more documents than the table takes.
        this.exact = shares.countsExactly() && range.equals(SearchQuery.ALL);
        this.members = shares.members();
    }

    /** @param suspects indices whose ids are to be compared whatever their count */
    Reconciled run(Set<String> suspects, long outOfRange) {
        known = shares.begin(!replaces);
        Set<String> explained = select(members.keySet(), this::isExplained);
        Set<String> off = select(
                members.keySet(),
                share -> indices(Set.of(share)).stream().anyMatch(suspects::contains)
                        || !(surplus(share) == lastingShortfall(share)
                                || explained.contains(share)
                                || isIgnored(share)));
        boolean compared = off.isEmpty() || compare(off);

        Map<String, Ledger.Balance> balances = new HashMap<>();
        long ignored = 0;
        Set<String> differing = new TreeSet<>();
        for (String share : members.keySet()) {
            long surplus = surplus(share);
            boolean looked = off.contains(share) ? compared : explained.contains(share);
            boolean lasting = looked && (surplus < 0 ? !exact : surplus > 0 && shares.retainedInShare() > 0);
            balances.put(
                    share,
                    new Ledger.Balance(known.getOrDefault(share, 0L) + shares.retainedInShare(), surplus, lasting));
            if (surplus > 0 && ignoresDeletes) {
                ignored += surplus;
            } else if (surplus > 0 || (surplus < 0 && !lasting)) {
                differing.add(share);
            }
        }
        Ledger ledger = shares.ledger();
        return new Reconciled(
                finding(differing, compared),
                shares.stamped(
                        new Ledger(ledger.marks(), balances, ledger.oldUntil(), ledger.auditedSince()).position()),
                members.keySet().stream().mapToLong(this::documents).sum(),
                ledger.retained(),
                ignored,
                outOfRange,
                ledger.auditedSince(),
                null);
    }

    /** Returns false if an index went or was replaced meanwhile, since its silence proves no deletes. */
    private boolean compare(Set<String> off) {
        Set<String> shrunk = select(off, share -> surplus(share) > 0 && !whole.containsAll(indices(Set.of(share))));
        DeleteSearch.Result found = search.in(
                        indices(shrunk),
                        range,
                        shares.ledger().segments(),
                        () -> shares.extents(shrunk),
                        shrunk.stream().mapToLong(this::documents).sum(),
                        shrunk.stream().mapToLong(this::surplus).sum())
                .orElse(null);
        if (found == null) {
            return compareAllIds(off, range);
        } else if (found.complete() != null && areUnchanged(shrunk)) {
            filler.table().complete(List.of(found.complete()));
            known = shares.recount();
        }

        Set<String> left = select(off, share -> !shrunk.contains(share) || surplus(share) != lastingShortfall(share));
        return left.isEmpty() || compareAllIds(left, range.andNot(found.listed()));
    }

    /** @param unlisted the part of the range whose ids are not listed yet */
    private boolean compareAllIds(Set<String> off, SearchQuery unlisted) {
        Map<String, String> segments = shares.ledger().segments();
        List<Extent> extents = shares.extents(off);
        Set<String> unread = select(indices(off), index -> !whole.contains(index));
        if (!unread.isEmpty() && (!extents.isEmpty() || off.stream().anyMatch(share -> surplus(share) <= 0))) {
            if (filler.table().canList()) {
                // Rows are then matched by id, and so it matters how many indices have each.
                filler.list(shares.countsExactly() ? unread : indices(off), List.of(unlisted), segments);
            } else {
                filler.stageWhole(unread, range, segments);
                whole.addAll(unread);
            }
        }
        if (!areUnchanged(off)) {
            return false;
        } else if (!extents.isEmpty() && (!unread.isEmpty() || off.stream().anyMatch(share -> surplus(share) > 0))) {
            filler.table().complete(extents);
            known = shares.count();
            // An id that another index has too spares the row of a deleted document.
            if (!shares.countsExactly()
                    && indices(off).size() > 1
                    && !whole.containsAll(unread)
                    && off.stream().anyMatch(share -> surplus(share) > lastingShortfall(share))) {
                filler.stageWhole(unread, range, segments);
                whole.addAll(unread);
                known = shares.count();
            }
        }
        Set<String> lacking =
                select(indices(select(off, share -> surplus(share) < 0)), index -> !whole.contains(index));
        if (!lacking.isEmpty()) {
            filler.stageUnknown(lacking, range, segments);
            known = shares.count();
            // Ids alone do not show which row is missing where they are hashed, or where indices share them.
            if (!shares.countsExactly() && off.stream().anyMatch(share -> surplus(share) < lastingShortfall(share))) {
                filler.stageWhole(lacking, range, segments);
                known = shares.count();
            }
        }
        return true;
    }

    private boolean areUnchanged(Set<String> chosen) {
        Map<String, String> now = Layout.load(filler.view().indices()).identities();
        Map<String, String> then = filler.view().layout().identities();
        return indices(chosen).stream()
                .allMatch(index -> requireNonNull(then.get(index)).equals(now.get(index)));
    }

    private Reconciled.Finding finding(Set<String> differing, boolean compared) {
        long surplus = differing.stream().mapToLong(this::surplus).sum();
        String names = Caveat.list(indices(differing));
        if (!compared || (!differing.isEmpty() && !filler.view().standsStill() && shares.retainedInShare() == 0)) {
            return new Reconciled.Finding.Unchecked(
                    "The indices changed while they were compared with the table. The next run compares them again.");
        } else if (differing.isEmpty()
                && shares.retainedInShare() > 0
                && members.keySet().stream().anyMatch(share -> surplus(share) < 0)) {
            return new Reconciled.Finding.Unchecked(
                    "Some documents are in several indices, and one of those has expired, so counts cannot show deletes."
                            + " A table without key and without a masked _id has keys that show the index.");
        } else if (differing.isEmpty()) {
            return new Reconciled.Finding.Matches();
        } else if (surplus > 0 && shares.retainedInShare() > 0) {
            return new Reconciled.Finding.Differs("The table has " + Words.count(surplus, "deleted document")
                    + " that cannot be told from those of expired indices, since its keys do not show the index."
                    + " A table without key and without a masked _id has keys that do.");
        }
        return new Reconciled.Finding.Differs("The table's count differs from that of " + names
                + ", as it can when documents go during a run that is resumed. The next run compares them again.");
    }

    private long lastingShortfall(String share) {
        Ledger.Balance last = shares.before.balances().get(share);
        return last != null && last.explained() ? Math.min(0, last.surplus()) : 0;
    }

    private boolean isExplained(String share) {
        Ledger.Balance last = shares.before.balances().get(share);
        return last != null && last.explained() && last.surplus() == surplus(share);
    }

    /** A surplus that has shrunk may hide documents that the table lacks. What a whole read has proved is free to tell. */
    private boolean isIgnored(String share) {
        Ledger.Balance last = shares.before.balances().get(share);
        return ignoresDeletes
                && surplus(share) >= Math.max(1, last == null ? 0 : last.surplus())
                && !whole.containsAll(indices(Set.of(share)));
    }

    private long surplus(String share) {
        return known.getOrDefault(share, 0L) - documents(share);
    }

    private long documents(String share) {
        return requireNonNull(members.get(share)).stream()
                .mapToLong(IndexMark::documents)
                .sum();
    }

    private Set<String> indices(Set<String> chosen) {
        Set<String> indices = new TreeSet<>();
        chosen.forEach(share -> requireNonNull(members.get(share)).forEach(mark -> indices.add(mark.name())));
        return indices;
    }

    private static Set<String> select(Set<String> names, Predicate<String> wanted) {
        Set<String> selected = new TreeSet<>(names);
        selected.removeIf(wanted.negate());
        return selected;
    }
}
