package dev.tidemark.internal.connector.elasticsearch.reading;

import dev.tidemark.internal.connector.elasticsearch.client.Rejection;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.spi.source.Survey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** Picks documents from all over a scan, the same ones each time. */
public final class SearchSample {
    private static final Pattern SEQUENCE_NUMBERS = Pattern.compile("disable_sequence_numbers|\\[_seq_no]");

    /** Version 9 lets an index do without them, and nothing else shuffles the same way twice. */
    private static final class NoSequenceNumbers extends RuntimeException {}

    private SearchSample() {}

    /**
     * @param searches each gives its share of the sample
     * @param segments how the keys of each index begin
     */
    public static List<Document> take(
            Indices indices,
            Fetch fetch,
            List<Part.Counted> searches,
            int size,
            Map<String, String> segments,
            Instant now) {
        long all = searches.stream().mapToLong(Part.Counted::documents).sum();
        List<Document> sample = new ArrayList<>();
        long counted = 0;
        long bytes = 0;
        for (Part.Counted search : searches) {
            counted += search.documents();
            double share = (double) counted / (double) Math.max(1, all);
            int wanted = (int) Math.round(share * (double) Math.min(size, all)) - sample.size();
            long room = Math.round(share * Survey.SAMPLE_BYTES) - bytes;
            if (wanted > 0 && room > 0) {
                for (Hit hit : shuffled(indices, fetch, search.part(), wanted, room)) {
                    if (sample.isEmpty() || bytes + hit.bytes() <= Survey.SAMPLE_BYTES) {
                        sample.add(hit.document(segments, now));
                        bytes += hit.bytes();
                    }
                }
            }
        }
        return sample;
    }

    /** The hits have no fields. */
    public static List<Hit> ids(Indices indices, String index, int size) {
        return shuffled(indices, Fetch.IDS, Part.of(SearchQuery.inIndices(List.of(index))), size, Survey.SAMPLE_BYTES);
    }

    private static List<Hit> shuffled(Indices indices, Fetch fetch, Part part, int size, long room) {
        SearchQuery query = indices.filter().and(part.query());
        SearchTarget live = new SearchTarget.Live(indices, part.shard());
        try {
            return first(indices, fetch, new Shuffling(live), query.shuffled(), size, room);
        } catch (NoSequenceNumbers e) {
            return first(indices, fetch, live, query.unscored(), size, room);
        }
    }

    private static List<Hit> first(
            Indices indices, Fetch fetch, SearchTarget target, SearchQuery query, int size, long room) {
        List<Hit> hits = new ArrayList<>();
        PageSize pages = new PageSize(0);
        pages.limitTo(size);
        AtomicLong bytes = new AtomicLong();
        new SearchPager(indices, fetch, target, Map.of("query", query, "sort", List.of("_score", "_doc")), pages)
                .read(hit -> {
                    hits.add(hit);
                    return bytes.addAndGet(hit.bytes()) <= room && hits.size() < size;
                });
        return hits;
    }

    private record Shuffling(SearchTarget live) implements SearchTarget {
        @Override
        public String path() {
            return live.path();
        }

        @Override
        public Map<String, Object> options() {
            return live.options();
        }

        @Override
        public List<String> order(boolean oneIndex) {
            return live.order(oneIndex);
        }

        @Override
        public void rejected(Rejection rejection) {
            if (rejection.find(SEQUENCE_NUMBERS).isPresent()) {
                throw new NoSequenceNumbers();
            }
        }
    }
}
