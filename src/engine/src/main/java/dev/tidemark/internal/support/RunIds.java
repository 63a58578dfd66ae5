package dev.tidemark.internal.support;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.UUID;

/** A run's id starts with its time in UTC, so that ids sort by age, as in {@code 20260301_060000_5f3a9c1e}. */
public final class RunIds {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd_HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private RunIds() {}

    public static String next() {
        return stamp(Instant.now()) + "_" + UUID.randomUUID().toString().substring(0, 8);
    }

    public static String stamp(Instant time) {
        return STAMP.format(time);
    }
}
