package dev.tidemark.internal.follow;

import dev.tidemark.api.Preview;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a day of following costs, in US dollars, if the source never rests for as long as {@code flush}. */
public record FollowCost(Session session) {
    private static final double DAY_MILLIS = (double) Duration.ofDays(1).toMillis();

    /**
     * No query can count edits, so they are taken to be as many as the last day's cursor values, and at least one for each
     * flush. Null for a source that cannot be followed.
     */
    public @Nullable Double of(Preview preview) {
        if (session.source().changes().isEmpty()) {
            return null;
        }
        Route route = Route.of(session.table(), session.table().state().read());
        if (route.kind() == Route.Kind.CHANGELOG) {
            double changes = Math.max(flushes(Route.HOURLY), recentChanges(preview));
            // An earlier version is a further read.
            return session.estimates().dollars(session.table().layout().readsOldData() ? 2 * changes : changes, 0);
        }
        double changes = Math.max(flushes(route.flush()), recentChanges(preview));
        double rowBytes = changes * (double) preview.bytes() / (double) Math.max(1, preview.documents());
        return ofFlushes(route.flush(), tableBytes(preview))
                + session.estimates()
                        .dollars(changes, session.table().warehouse().bills() ? rowBytes : 0);
    }

    /** The part that grows with their number. */
    double ofFlushes(Duration flush, long tableBytes) {
        return session.table().warehouse().bills()
                ? session.estimates()
                        .dollars(
                                0, flushes(flush) * (double) session.estimates().flushBytes(tableBytes))
                : 0;
    }

    private static double flushes(Duration flush) {
        return DAY_MILLIS / (double) flush.toMillis();
    }

    /** Before the first run, what that will put there. */
    private long tableBytes(Preview preview) {
        return Math.max(
                preview.bytes(),
                session.table().describe().map(TableInfo::bytes).orElse(0L));
    }

    /** The documents of the preview's timeline that fall in the last day, each bar spread evenly over its span. */
    private static double recentChanges(Preview preview) {
        Instant dayAgo = Instant.now().minus(Duration.ofDays(1));
        double changes = 0;
        for (Preview.Bucket bar : preview.timeline()) {
            Instant from = bar.from().instant().orElse(Instant.EPOCH);
            Instant until = bar.until().instant().orElse(Instant.EPOCH);
            if (until.isAfter(dayAgo)) {
                double share = from.isBefore(dayAgo) ? millis(dayAgo, until) / millis(from, until) : 1;
                changes += share * (double) bar.documents();
            }
        }
        return changes;
    }

    private static double millis(Instant from, Instant until) {
        return (double) Math.max(1, Duration.between(from, until).toMillis());
    }
}
