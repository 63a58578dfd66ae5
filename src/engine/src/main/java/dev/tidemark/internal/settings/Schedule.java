package dev.tidemark.internal.settings;

import static java.util.Objects.requireNonNullElseGet;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * When an export runs by itself. At least one of the two is given.
 *
 * @param zone null for that of the machine which keeps the schedule
 */
public record Schedule(
        @Nullable Cadence run,
        @Nullable Cadence repair,
        @Nullable ZoneId zone) {

    public ZoneId zoneHere() {
        return requireNonNullElseGet(zone, ZoneId::systemDefault);
    }
}
