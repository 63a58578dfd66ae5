package dev.tidemark.internal.connector.elasticsearch;

import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.spi.source.Survey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** Picks documents from all over a scan, the same ones each time. */
final class SearchSample {
    private static final Pattern SEQUENCE_NUMBERS = Pattern.compile("disable_sequence_numbers|\\[_seq_no]");

    /** Version 9 lets an index do without them, and nothing else shuffles the same way twice. */
    private static final class NoSequenceNumbers extends RuntimeException {}

    private SearchSample() {}

    static List<Document> take(Indices indices, Mappings mappings, SearchQuery scan, int size, Instant now) {
        if (size == 0) {
            return List.of();
        }
        try {
            return first(size, new Live(indices, true), mappings, scan, now);
        } catch (NoSequenceNumbers e) {
            return first(size, new Live(indices, false), mappings, scan, now);
        }
    }

    private static List<Document> first(int size, Live view, Mappings mappings, SearchQuery scan, Instant now) {
        SearchQuery query = view.indices().filter().and(scan);
        List<Document> sample = new ArrayList<>();
        Map<String, Object> search = Map.of(
                "query", view.shuffled() ? query.shuffled() : query.unscored(), "sort", List.of("_score", "_doc"));
        PageSize pages = new PageSize(0);
        pages.limitTo(size);
        AtomicLong bytes = new AtomicLong();
        new SearchPager(view.indices(), mappings, view, search, pages).read(hit -> {
            boolean fits = bytes.addAndGet(hit.bytes()) <= Survey.SAMPLE_BYTES;
            if (fits || sample.isEmpty()) {
                sample.add(hit.document(now));
            }
            return fits && sample.size() < size;
        });
        return sample;
    }

    /** The indices as they are. A fixed preference keeps to the same copy of each shard. */
    private record Live(Indices indices, boolean shuffled) implements SearchPager.View {
        @Override
        public String path() {
            return indices.path("/_search?allow_partial_search_results=false&preference=tidemark");
        }

        @Override
        public Map<String, Object> options() {
            return Map.of();
        }

        @Override
        public void rejected(Rejection rejection) {
            if (shuffled && rejection.find(SEQUENCE_NUMBERS).isPresent()) {
                throw new NoSequenceNumbers();
            }
        }
    }
}
