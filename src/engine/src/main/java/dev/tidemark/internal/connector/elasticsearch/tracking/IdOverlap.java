package dev.tidemark.internal.connector.elasticsearch.tracking;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Lists;
import dev.tidemark.internal.connector.elasticsearch.reading.ClusterView;
import dev.tidemark.internal.connector.elasticsearch.reading.Hit;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchSample;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchTarget;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.TableView;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells from a sample which index holds most of the ids of one that has left. */
final class IdOverlap {
    /** Of each index that has left, between this many ids and twice as many are sampled. */
    private static final int FROM_THE_TABLE = 100;

    private static final int SEGMENTS_PER_QUERY = 400;
    private static final int FROM_AN_INDEX = 1_000;

    /** Each costs a query where the table's keys show no segment. */
    private static final int MOST_TRIED = 5;

    /**
     * The indices that may have taken a segment's place.
     *
     * @param named after the one that left
     * @param others count only if no second index holds the ids too
     */
    record Claim(String segment, long documents, List<String> named, List<String> others) {}

    private final ClusterView view;
    private final ShardCensus census;
    private final TableView table;

    IdOverlap(ClusterView view, ShardCensus census, TableView table) {
        this.view = view;
        this.census = census;
        this.table = table;
    }

    /** By segment, in the order of the claims. */
    Map<String, String> heirs(Map<String, Claim> claims) {
        Map<String, List<String>> samples = table.naming() == TableView.Naming.KEY ? sampleTable(claims) : Map.of();
        Map<String, String> heirs = new LinkedHashMap<>();
        claims.forEach((segment, claim) -> {
            List<String> ids = samples.getOrDefault(segment, List.of());
            (ids.isEmpty() ? bySampleOfIndex(claim) : among(holders(ids), claim))
                    .ifPresent(heir -> heirs.put(segment, heir));
        });
        return heirs;
    }

    private static Optional<String> among(Set<String> holders, Claim claim) {
        return Stream.concat(claim.named().stream(), holders.size() == 1 ? claim.others().stream() : Stream.of())
                .filter(holders::contains)
                .findFirst();
    }

    private Map<String, List<String>> sampleTable(Map<String, Claim> claims) {
        Map<String, List<String>> samples = new HashMap<>();
        claims.values().stream()
                .sorted(Comparator.comparing(Claim::segment, Segments.ORDER))
                .collect(groupingBy(claim -> Math.max(1, Long.highestOneBit(claim.documents() / FROM_THE_TABLE))))
                .forEach((step, alike) -> {
                    for (List<Claim> some : Lists.partition(alike, SEGMENTS_PER_QUERY)) {
                        List<List<String>> keys = table.marks(
                                some.stream()
                                        .map(claim -> Extent.under(claim.segment()))
                                        .toList(),
                                step);
                        for (int i = 0; i < some.size(); i++) {
                            samples.put(
                                    some.get(i).segment(),
                                    keys.get(i).stream()
                                            .filter(key -> key.contains("/"))
                                            .map(Hit::idIn)
                                            .toList());
                        }
                    }
                });
        return samples;
    }

    /** Where the table cannot name its ids, it is asked how many of an index's own it knows. */
    private Optional<String> bySampleOfIndex(Claim claim) {
        return Stream.concat(claim.named().stream(), claim.others().stream())
                .distinct()
                .filter(index -> 2 * census.documents(index) > claim.documents())
                .limit(MOST_TRIED)
                .filter(index -> {
                    List<Document> sample = SearchSample.ids(view.indices(), index, FROM_AN_INDEX).stream()
                            .map(hit -> hit.document(Map.of(index, claim.segment()), Instant.EPOCH))
                            .toList();
                    return !sample.isEmpty()
                            && among(holders(sample.stream().map(Document::id).toList()), claim)
                                    .isPresent()
                            && 2.0 * table.knows(sample) * census.documents(index) / sample.size() > claim.documents();
                })
                .findFirst();
    }

    private Set<String> holders(List<String> ids) {
        Map<String, Long> held = new HashMap<>();
        for (SearchTarget target : view.targets(null)) {
            view.indices()
                    .byIndex(target, view.layout(), SearchQuery.ids(ids), Map.of())
                    .forEach((index, bucket) ->
                            held.merge(index, bucket.path("doc_count").asLong(), Long::sum));
        }
        return held.keySet().stream()
                .filter(index -> 2 * held.getOrDefault(index, 0L) > ids.size())
                .collect(Collectors.toSet());
    }
}
