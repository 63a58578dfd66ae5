package dev.tidemark.internal.connector.elasticsearch.tracking;

import com.google.common.collect.Lists;
import dev.tidemark.internal.connector.elasticsearch.reading.Part;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Draws the candidates for a sample by their sequence numbers. Without that, the server would shuffle every document of a
 * shard for each page of the sample.
 */
public final class Draw {
    private static final int CANDIDATES_PER_PLACE = 2;

    /** Keeps a small sample from coming up short by chance. */
    private static final int SPARE_CANDIDATES = 50;

    /** Shuffling is cheap for a small piece, and a draw is no help where most numbers belong to overwritten documents. */
    private static final int DOCUMENTS_PER_NUMBER = 10;

    private static final int MOST_NUMBERS = 10_000;

    /** Far below the default of {@code index.max_terms_count}, which some clusters lower. */
    private static final int NUMBERS_PER_CLAUSE = 250;

    private Draw() {}

    /** Each search counts all its documents, although it may find only candidates. */
    public static List<Part.Counted> searches(List<ScanPlan.Piece> pieces, int sampleSize) {
        double chance = ((double) CANDIDATES_PER_PLACE * sampleSize + SPARE_CANDIDATES)
                / (double) Math.max(1, PieceBatches.documents(pieces));
        return PieceBatches.searches(Lists.transform(pieces, piece -> thinned(piece, chance)), Long.MAX_VALUE);
    }

    private static ScanPlan.Piece thinned(ScanPlan.Piece piece, double chance) {
        long count = (long) Math.ceil(chance * (double) (piece.ceiling() + 1 - piece.least()));
        if (count < 1 || count > Math.min(MOST_NUMBERS, piece.documents() / DOCUMENTS_PER_NUMBER)) {
            return piece;
        }
        List<Long> numbers = new SplittableRandom(piece.shard())
                .longs(count, piece.least(), piece.ceiling() + 1)
                .boxed()
                .toList();
        SearchQuery drawn = SearchQuery.anyOf(Lists.partition(numbers, NUMBERS_PER_CLAUSE).stream()
                .map(SearchQuery::writtenAs)
                .toList());
        return new ScanPlan.Piece(
                piece.index(),
                piece.shard(),
                piece.query().and(drawn),
                piece.least(),
                piece.ceiling(),
                piece.documents());
    }
}
