package dev.tidemark.internal.connector.firestore.tracking;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.connector.firestore.FirestoreSettings;
import dev.tidemark.internal.connector.firestore.client.FirestoreCode;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.support.Words;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What an export without a cursor costs on its schedule, and whether that is too much to spend unasked. The tracker knows
 * the schedule, and the survey the size.
 */
public final class ScheduledScans {
    private static final String PART = "scheduledScans";
    private static final double WORTH_SAYING = 0.01;

    /** About ten dollars. */
    private static final long READS_PER_MONTH = 33_000_000;

    private record Month(long runs) {}

    private ScheduledScans() {}

    /** The reads that a month of scans may take. */
    public static long allowance(FirestoreSettings.@Nullable WithoutCursor chosen) {
        return chosen == null ? READS_PER_MONTH : chosen == FirestoreSettings.WithoutCursor.SCAN ? Long.MAX_VALUE : 0;
    }

    static boolean fit(long allowance, Export export, LongSupplier documents) {
        return allowance == Long.MAX_VALUE
                || month(export)
                        .map(month -> documents.getAsLong() <= allowance / month.runs())
                        .orElse(true);
    }

    static Scan noted(Scan scan, Export export) {
        return month(export)
                .map(month -> scan.with(scan.position().with(PART, month)))
                .orElse(scan);
    }

    private static Optional<Month> month(Export export) {
        return Optional.ofNullable(export.unattended().schedule())
                .map(Schedule::run)
                .map(cadence -> new Month(Math.max(1, Duration.ofDays(30).dividedBy(cadence.meanInterval()))));
    }

    public static Optional<Warning> warning(Scan scan, long documents, double pricePerRead) {
        long runs = scan.position().get(PART, Month.class).map(Month::runs).orElse(0L);
        double dollars = (double) runs * (double) documents * pricePerRead;
        if (dollars < WORTH_SAYING) {
            return Optional.empty();
        } else if (documents > READS_PER_MONTH / runs) {
            return Optional.of(FirestoreCode.FULL_SCANS_BILLED.warning(
                    String.format(
                            Locale.ROOT,
                            "With no cursor, reading all %s in each run would cost about $%,.2f a month."
                                    + " So later runs go by counts and the audit, which find edits later. Following finds every change at once.",
                            Words.count(documents, "document"),
                            dollars),
                    Remedy.set("source.withoutCursor", "scan"),
                    Remedy.FOLLOW));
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
