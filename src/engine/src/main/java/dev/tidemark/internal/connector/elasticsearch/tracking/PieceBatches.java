package dev.tidemark.internal.connector.elasticsearch.tracking;

import dev.tidemark.internal.connector.elasticsearch.client.Caveat;
import dev.tidemark.internal.connector.elasticsearch.reading.Indices;
import dev.tidemark.internal.connector.elasticsearch.reading.Part;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchTarget;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Quantiles;
import dev.tidemark.internal.spi.source.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Packs pieces into batches of similar size. A large one is cut into ranges of sequence numbers, which follow the order on
 * disk. Since every range is closed, batches fit together even if they are read under different snapshots.
 */
public final class PieceBatches {
    /** Small pieces share a search up to this length of its query, which keeps it well under the limit on clauses. */
    private static final int QUERY_CHARACTERS = 16_000;

    private static final int WORTH_OWN_SEARCH = 10_000;

    private PieceBatches() {}

    /** @param largest the size of the largest sampled document, or 0 */
    public static List<Batch> cut(Indices indices, List<ScanPlan.Piece> pieces, int count, long largest) {
        double share = Math.max(1, (double) documents(pieces) / Math.max(1, count));
        List<Batch> batches = new ArrayList<>();
        List<ScanPlan.Piece> waiting = new ArrayList<>();
        long filled = 0;
        for (ScanPlan.Piece piece : pieces) {
            for (ScanPlan.Piece range : ranges(indices, piece, (int) Math.round(piece.documents() / share))) {
                if (filled > 0 && filled + range.documents() / 2.0 > share) {
                    batches.add(batch(waiting, largest));
                    waiting.clear();
                    filled = 0;
                }
                waiting.add(range);
                filled += range.documents();
            }
        }
        if (!waiting.isEmpty()) {
            batches.add(batch(waiting, largest));
        }
        return batches;
    }

    static long documents(List<ScanPlan.Piece> pieces) {
        return pieces.stream().mapToLong(ScanPlan.Piece::documents).sum();
    }

    /** @param alone a piece with this many documents gets a search of its own */
    static List<Part.Counted> searches(List<ScanPlan.Piece> pieces, long alone) {
        List<Part.Counted> searches = new ArrayList<>();
        List<ScanPlan.Piece> sharing = new ArrayList<>();
        int characters = 0;
        for (ScanPlan.Piece piece : pieces.stream()
                .sorted(Comparator.comparingInt(ScanPlan.Piece::shard))
                .toList()) {
            if (piece.documents() >= alone) {
                searches.add(search(List.of(piece)));
                continue;
            } else if (!sharing.isEmpty()
                    && (characters > QUERY_CHARACTERS || sharing.get(0).shard() != piece.shard())) {
                searches.add(search(sharing));
                sharing.clear();
                characters = 0;
            }
            sharing.add(piece);
            characters += piece.query().json().length();
        }
        if (!sharing.isEmpty()) {
            searches.add(search(sharing));
        }
        return searches;
    }

    static List<Part> parts(List<ScanPlan.Piece> pieces) {
        return searches(pieces, WORTH_OWN_SEARCH).stream()
                .map(Part.Counted::part)
                .toList();
    }

    private static Part.Counted search(List<ScanPlan.Piece> pieces) {
        SearchQuery any =
                SearchQuery.anyOf(pieces.stream().map(ScanPlan.Piece::query).toList());
        return new Part.Counted(new Part(any, pieces.get(0).shard(), pieces.size() == 1, 0, 1), documents(pieces));
    }

    private static List<ScanPlan.Piece> ranges(Indices indices, ScanPlan.Piece piece, int count) {
        if (count <= 1) {
            return List.of(piece);
        }
        SearchTarget shard = new SearchTarget.Live(indices, piece.shard());
        List<ScanPlan.Piece> ranges = new ArrayList<>();
        for (Source.Bucket range : Quantiles.cut(
                piece.least(),
                piece.ceiling() + 1,
                piece.documents(),
                count,
                (from, until) -> indices.count(shard, piece.query().and(SearchQuery.written(from, until))))) {
            SearchQuery query = piece.query().and(SearchQuery.written(range.from(), range.until()));
            ranges.add(new ScanPlan.Piece(
                    piece.index(), piece.shard(), query, range.from(), range.until() - 1, range.documents()));
        }
        return ranges;
    }

    private static Batch batch(List<ScanPlan.Piece> pieces, long largest) {
        ScanPlan.Piece first = pieces.get(0);
        String description = pieces.size() == 1
                ? first.index() + ", shard " + first.shard() + ", writes " + first.least() + " to " + first.ceiling()
                : Caveat.list(
                        pieces.stream().map(ScanPlan.Piece::index).distinct().toList());
        return new Batch(description, documents(pieces), null, null, null, Part.stored(parts(pieces), largest));
    }
}
