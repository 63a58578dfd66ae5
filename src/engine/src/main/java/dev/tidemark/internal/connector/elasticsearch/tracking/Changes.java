package dev.tidemark.internal.connector.elasticsearch.tracking;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.connector.elasticsearch.reading.ClusterView;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchTarget;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.TableView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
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

    /** @param rereads every index is read whole */
    Changes(ClusterView view, Ledger known, boolean rereads, Bounds bounds, Inquiry inquiry, TableView table) {
        this.view = view;
        this.bounds = bounds;
        this.diff = new ShardDiff(view, inquiry.now());
        this.census = new ShardCensus(view, bounds.counted());
        Succession succession = new Succession(view, census, known, table);
        SortedMap<String, IndexMark> marks = new TreeMap<>(succession.marks());
        marks.replaceAll((segment, mark) -> mark.departed() ? mark : advance(mark, rereads));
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

    private IndexMark advance(IndexMark old, boolean rereads) {
        String index = old.name();
        String identity = requireNonNull(view.layout().identities().get(index));
        boolean continues = !rereads && identity.equals(old.identity());
        if (!continues) {
            whole.add(index);
        }
        SortedMap<Integer, ShardMark> shards = new TreeMap<>();
        if (view.layout().sequenced()) {
            census.heads(index).forEach((shard, head) -> {
                SearchTarget target = view.targets(shard).get(0);
                ShardDiff.Result result = diff.compare(
                        target, index, head, continues ? old.shards().get(shard) : null);
                shards.put(shard, result.mark());
                addPiece(target, index, shard, result);
            });
        }
        return new IndexMark(
                index,
                identity,
                false,
                census.documents(index),
                shards,
                continues ? old.all() : null,
                continues ? old.old() : null);
    }

    private void addPiece(SearchTarget target, String index, int shard, ShardDiff.Result result) {
        long ceiling = result.mark().ceiling();
        List<SearchQuery> wanted = new ArrayList<>(result.changed());
        if (bounds.again() != null) {
            wanted.add(bounds.again().and(SearchQuery.written(0, ceiling + 1)));
        }
        if (wanted.isEmpty()) {
            return;
        }
        SearchQuery query = SearchQuery.inIndices(List.of(index))
                .and(SearchQuery.anyOf(wanted))
                .and(bounds.read());
        long documents = view.indices().count(target, query);
        if (documents > 0) {
            pieces.add(new ScanPlan.Piece(
                    index, shard, query, bounds.again() == null ? result.least() : 0, ceiling, documents));
        }
    }
}
