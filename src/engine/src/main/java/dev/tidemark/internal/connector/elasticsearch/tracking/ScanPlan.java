package dev.tidemark.internal.connector.elasticsearch.tracking;

import dev.tidemark.internal.connector.elasticsearch.reading.Part;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import dev.tidemark.internal.spi.source.Scan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the tracker tells a scan's readers, and itself for when it reconciles. It is stored in the plan, so it is a format.
 *
 * @param segments how the keys of each index begin
 * @param pieces what to read where there are sequence numbers
 * @param query what to read instead where there are none, in a backfill that has an end, and in mode replace; null if that is nothing
 * @param whole the indices of which every document is read
 * @param copies the segments whose rows are second copies, each with the segment of the originals
 */
public record ScanPlan(
        Map<String, String> segments,
        List<Piece> pieces,
        @Nullable SearchQuery query,
        Set<String> whole,
        Map<String, String> copies) {
    static final String PART = "plan";
    static final ScanPlan NOTHING = new ScanPlan(Map.of(), List.of(), null, Set.of(), Map.of());

    /**
     * Documents of one shard.
     *
     * @param least none has a lower sequence number
     * @param ceiling none has a higher one. Those written later are for whoever reconciles
     */
    record Piece(String index, int shard, SearchQuery query, long least, long ceiling, long documents) {
        Part part() {
            return new Part(query, shard, true, 0, 1);
        }
    }

    /** Empty for a scan that no tracker made, which goes by its cursor range. */
    public static Optional<ScanPlan> of(Scan scan) {
        return scan.position().get(PART, ScanPlan.class);
    }
}
