package dev.tidemark.workbench.members;

import dev.tidemark.api.Preview;
import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What 30 days of an export's schedule cost, if its documents go on changing as they did in the last week. */
public final class MonthlyCost {
    public static final String ASSUMPTION = "The monthly cost is for checking every table, and for as many changes as"
            + " the cursors show for the last week. It is at list prices, before free tiers, and leaves out storage.";

    private static final Duration MONTH = Duration.ofDays(30);
    private static final Duration RECENT = Duration.ofDays(7);

    private MonthlyCost() {}

    /** In US dollars; zero if nothing runs by itself. */
    public static double of(Export export, Preview preview, Instant now) {
        Schedule schedule = export.unattended().schedule();
        if (schedule == null || export.unattended().paused()) {
            return 0;
        }
        double checking = Optional.ofNullable(preview.checking())
                .map(Preview.Checking::dollarsPerMonth)
                .orElse(0.0);
        Double following = preview.followDollarsPerDay();
        Cadence cadence = schedule.run();
        if (cadence == null) {
            return checking + (schedule.follow() && following != null ? following * (double) MONTH.toDays() : 0);
        }
        double changes = recentChanges(preview, now) * ratio(MONTH, RECENT);
        double publishes = Math.min(changes, ratio(MONTH, cadence.meanInterval()));
        return checking
                + changes * export.source().pricePerRead()
                + publishes
                        * publishBytes(export, preview)
                        * export.destination().pricePerByteBilled();
    }

    /** The previewed publish without its own rows. Only {@code append} leaves the data of those rows unread later. */
    private static double publishBytes(Export export, Preview preview) {
        long billed = preview.cost().bytesBilled();
        return (double)
                (export.destination().mode() == Destination.Mode.APPEND
                        ? Math.max(0, billed - preview.bytes())
                        : billed);
    }

    /** Each bar of the timeline is taken to be spread evenly over its span. */
    private static double recentChanges(Preview preview, Instant now) {
        Instant start = now.minus(RECENT);
        double changes = 0;
        for (Preview.Bucket bar : preview.timeline()) {
            Instant from = bar.from().instant().orElse(Instant.EPOCH);
            Instant until = bar.until().instant().orElse(Instant.EPOCH);
            if (until.isAfter(start)) {
                changes += (double) bar.documents()
                        * (from.isBefore(start)
                                ? ratio(Duration.between(start, until), Duration.between(from, until))
                                : 1);
            }
        }
        return changes;
    }

    private static double ratio(Duration part, Duration whole) {
        return (double) part.toSeconds() / (double) Math.max(1, whole.toSeconds());
    }
}
