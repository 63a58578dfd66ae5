package dev.tidemark.internal.connector.firestore.tracking;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.connector.firestore.client.FirestoreCode;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.support.Words;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** Says what an export without a cursor costs on its schedule. The tracker knows the schedule, and the survey the size. */
public final class ScheduledScans {
    private static final String PART = "scheduledScans";
    private static final double WORTH_SAYING = 0.01;

    private record Month(long runs) {}

    private ScheduledScans() {}

    static Scan noted(Scan scan, Export export) {
        return Optional.ofNullable(export.unattended().schedule())
                .map(Schedule::run)
                .map(cadence -> new Month(Math.max(1, Duration.ofDays(30).dividedBy(cadence.meanInterval()))))
                .map(month -> scan.with(scan.position().with(PART, month)))
                .orElse(scan);
    }

    public static Optional<Warning> warning(Scan scan, long documents, double pricePerRead) {
        long runs = scan.position().get(PART, Month.class).map(Month::runs).orElse(0L);
        double dollars = (double) runs * (double) documents * pricePerRead;
        if (dollars < WORTH_SAYING) {
            return Optional.empty();
        }
        return Optional.of(FirestoreCode.FULL_SCANS_BILLED.warning(
                String.format(
                        Locale.ROOT,
                        "With no cursor, each run reads all %s. On this schedule that is %s, or about $%,.2f, a month."
                                + " Counts with the audit cost far less but find edits later, and following finds every change at once.",
                        Words.count(documents, "document"),
                        Words.count(runs * documents, "read"),
                        dollars),
                Remedy.set("source.withoutCursor", "count"),
                Remedy.FOLLOW));
    }
}
