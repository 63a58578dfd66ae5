package dev.tidemark.internal.connector.firestore.client;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.firestore.admin.v1.Index;
import dev.tidemark.api.CommonCode;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Where the Standard edition refuses a query that has no index, the Enterprise edition scans the whole collection and
 * bills for it, for each page and each count. This refuses such a query before it is sent.
 */
public final class ScanGuard {
    /** Scans of so few documents cost less than a tenth of a cent for a whole run. */
    public static final int SMALL_COLLECTION = 1_000;

    private final Admin admin;
    private final Failures failures;
    private final ToLongFunction<CollectionQuery> counter;

    /** A follower lives long enough for a collection to grow, or for an index to be dropped. */
    private final Cache<NeededIndex, Boolean> allowed =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(10)).build();

    /** @param counter counts to just past {@link #SMALL_COLLECTION} */
    ScanGuard(Admin admin, Failures failures, ToLongFunction<CollectionQuery> counter) {
        this.admin = admin;
        this.failures = failures;
        this.counter = counter;
    }

    void admit(CollectionQuery query) {
        // With no order and no filter, a scan ends at the query's limit.
        if (query.order().isEmpty() || !admin.isEnterprise()) {
            return;
        }
        NeededIndex needed = NeededIndex.of(query.proto());
        if (allowed.getIfPresent(needed) != null) {
            return;
        }
        if (needed.collection().isEmpty()) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "The path ends in a wildcard. The Enterprise edition has no index for that, and would scan the whole database for each query.",
                    "Write the collection's id in its place.");
        }
        List<Index.State> states = admin.indexes(needed.collection()).stream()
                .filter(needed::isServedBy)
                .map(Index::getState)
                .toList();
        if (!states.contains(Index.State.READY) && counter.applyAsLong(query.unordered()) > SMALL_COLLECTION) {
            throw failures.wouldScan(needed, states.contains(Index.State.CREATING));
        }
        allowed.put(needed, true);
    }
}
