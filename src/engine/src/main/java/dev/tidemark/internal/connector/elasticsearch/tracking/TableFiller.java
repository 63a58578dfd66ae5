package dev.tidemark.internal.connector.elasticsearch.tracking;

import com.google.common.collect.Lists;
import dev.tidemark.internal.connector.elasticsearch.reading.ClusterView;
import dev.tidemark.internal.connector.elasticsearch.reading.Hit;
import dev.tidemark.internal.connector.elasticsearch.reading.Part;
import dev.tidemark.internal.connector.elasticsearch.reading.PartReader;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import dev.tidemark.internal.spi.source.Reconciliation;
import dev.tidemark.internal.spi.source.TableView;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hands a view's documents, or their ids, to a run that is reconciling. */
record TableFiller(ClusterView view, Reconciliation table, Instant readAt) {
    /** Beyond this many, reading their indices again is no slower than asking for each. */
    private static final int MOST_FETCHED = 50_000;

    private static final int IDS_PER_SEARCH = 5_000;

    void stage(List<Part> parts, Map<String, String> segments) {
        if (!parts.isEmpty()) {
            table.stage(parts.stream()
                    .<Reconciliation.Reading>map(part -> sink ->
                            new PartReader(view).documents(part, 0, hit -> sink.accept(hit.document(segments, readAt))))
                    .toList());
        }
    }

    void stageWhole(Collection<String> indices, SearchQuery range, Map<String, String> segments) {
        stage(parts(indices, range), segments);
    }

    void list(Collection<String> indices, List<SearchQuery> ranges, Map<String, String> segments) {
        table.list(ranges.stream()
                .flatMap(range -> parts(indices, range).stream())
                .<Reconciliation.Reading>map(part ->
                        sink -> new PartReader(view).ids(part, hit -> sink.accept(hit.document(segments, readAt))))
                .toList());
    }

    /** Stages those of the indices' listed documents that the table lacks, if it can name them. */
    void stageUnknown(Collection<String> indices, SearchQuery range, Map<String, String> segments) {
        List<String> names = table.unknown(MOST_FETCHED);
        if (names.size() >= MOST_FETCHED) {
            stageWhole(indices, range, segments);
            return;
        }
        List<String> ids = table.naming() == TableView.Naming.KEY
                ? names.stream().map(Hit::idIn).distinct().toList()
                : names;
        SearchQuery among = SearchQuery.inIndices(indices).and(range);
        stage(
                Lists.partition(ids, IDS_PER_SEARCH).stream()
                        .map(some -> Part.of(among.and(SearchQuery.ids(some))))
                        .toList(),
                segments);
    }

    /** One for each shard of each index, so that they can be read at once. */
    private List<Part> parts(Collection<String> indices, SearchQuery range) {
        return indices.stream()
                .map(index -> SearchQuery.inIndices(List.of(index)).and(range))
                .flatMap(query -> view.layout().sequenced()
                        ? IntStream.range(0, view.layout().shards())
                                .mapToObj(shard -> new Part(query, shard, true, 0, 1))
                        : Stream.of(Part.of(query)))
                .toList();
    }
}
