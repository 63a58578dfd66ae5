package dev.tidemark.internal.connector.elasticsearch.tracking;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.tidemark.internal.connector.elasticsearch.reading.ClusterView;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchTarget;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.TableView;
import dev.tidemark.internal.support.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a view of the indices has that a ledger does not account for, and the ledger that does. */
final class Changes {
    private final ClusterView view;
    private final Bounds bounds;
    private final ShardDiff diff;
    private final ShardCensus census;
    private final Ledger ledger;
    private final Map<String, String> copies;
    private final List<ScanPlan.Piece> pieces = new ArrayList<>();
    private final Set<String> whole = new TreeSet<>();

    /**
     * What the cursor means for a run.
     *
     * @param counted the documents that the table is to hold
     * @param read those that may be read
     * @param again those to read whether or not they have changed
     */
    record Bounds(
            SearchQuery counted, SearchQuery read, @Nullable SearchQuery again) {}

    /** @param pieces none or one */
    private record Shard(String index, int number, ShardMark mark, List<ScanPlan.Piece> pieces) {}

    /** @param rereads every index is read whole */
    Changes(ClusterView view, Ledger known, boolean rereads, Bounds bounds, Inquiry inquiry, TableView table) {
        this.view = view;
        this.bounds = bounds;
        this.diff = new ShardDiff(view, inquiry.now());
        this.census = new ShardCensus(view, bounds.counted());
        Succession succession = new Succession(view, census, known, table);
        SortedMap<String, IndexMark> marks = new TreeMap<>(succession.marks());
        List<IndexMark> present =
                marks.values().stream().filter(mark -> !mark.departed()).toList();
        present.stream()
                .filter(mark -> rereads || !identity(mark).equals(mark.identity()))
                .forEach(mark -> whole.add(mark.name()));
        List<Shard> shards = Workers.map(
                "counter",
                ClusterView.SEARCHES_AT_ONCE,
                present.stream().flatMap(this::comparisons).toList(),
                Supplier::get);
        shards.forEach(shard -> pieces.addAll(shard.pieces()));
        ListMultimap<String, Shard> byIndex = Multimaps.index(shards, Shard::index);
        marks.replaceAll((segment, mark) -> mark.departed() ? mark : advance(mark, byIndex.get(mark.name())));
        this.ledger = known.with(marks);
        this.copies = succession.copies();
    }

    Ledger ledger() {
        return ledger;
    }

    /** Where there are no sequence numbers, only the indices that are read whole are found here. */
    ScanPlan plan(@Nullable SearchQuery query) {
        return new ScanPlan(ledger.segments(), query == null ? pieces : List.of(), query, whole, copies);
    }

    Set<String> whole() {
        return whole;
    }

    long outOfRange() {
        return view.layout().identities().keySet().stream()
                .mapToLong(census::outOfRange)
                .sum();
    }

    private String identity(IndexMark mark) {
        return requireNonNull(view.layout().identities().get(mark.name()));
    }

    private Stream<Supplier<Shard>> comparisons(IndexMark old) {
        String index = old.name();
        Map<Integer, ShardDiff.Head> heads = view.layout().sequenced() ? census.heads(index) : Map.of();
        return heads.entrySet().stream().map(head -> () -> {
            int shard = head.getKey();
            SearchTarget target = view.targets(shard).get(0);
            ShardDiff.Result result = diff.compare(
                    target,
                    index,
                    head.getValue(),
                    whole.contains(index) ? null : old.shards().get(shard));
            return new Shard(index, shard, result.mark(), piece(target, index, shard, result));
        });
    }

    private IndexMark advance(IndexMark old, List<Shard> shards) {
        boolean continues = !whole.contains(old.name());
        SortedMap<Integer, ShardMark> marks = new TreeMap<>();
        shards.forEach(shard -> marks.put(shard.number(), shard.mark()));
        return new IndexMark(
                old.name(),
                identity(old),
                false,
                census.documents(old.name()),
                marks,
                continues ? old.all() : null,
                continues ? old.old() : null);
    }

    private List<ScanPlan.Piece> piece(SearchTarget target, String index, int shard, ShardDiff.Result result) {
        long ceiling = result.mark().ceiling();
        List<SearchQuery> wanted = new ArrayList<>(result.changed());
        if (bounds.again() != null) {
            wanted.add(bounds.again().and(SearchQuery.written(0, ceiling + 1)));
        }
        if (wanted.isEmpty()) {
            return List.of();
        }
        SearchQuery query = SearchQuery.inIndices(List.of(index))
                .and(SearchQuery.anyOf(wanted))
                .and(bounds.read());
        long documents = view.indices().count(target, query);
        return documents == 0
                ? List.of()
                : List.of(new ScanPlan.Piece(
                        index, shard, query, bounds.again() == null ? result.least() : 0, ceiling, documents));
    }
}
