package dev.tidemark.internal.follow;

import dev.tidemark.api.Preview;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a day of following costs if something changes before every flush. No query can count edits, so they are taken to
 * be as many as the last day's cursor values, and at least one for each flush.
 */
public final class DailyCost {
    private static final double DAY_MILLIS = (double) Duration.ofDays(1).toMillis();

    private DailyCost() {}

    /** In US dollars; null for a source that cannot be followed. */
    public static @Nullable Double of(Session session, Preview preview) {
        if (session.source().changes().isEmpty()) {
            return null;
        }
        double flushes = DAY_MILLIS / (double) session.export().flush().toMillis();
        double changes = Math.max(flushes, recentChanges(preview));
        double stagedBytes = changes * (double) preview.bytes() / (double) Math.max(1, preview.documents());
        double billedBytes = session.table().warehouse().bills()
                ? flushes * (double) session.estimates().flushBytes(tableBytes(session, preview)) + stagedBytes
                : 0;
        return session.estimates().dollars(changes, billedBytes);
    }

    /** Before the first run, what that will put there. */
    private static long tableBytes(Session session, Preview preview) {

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
