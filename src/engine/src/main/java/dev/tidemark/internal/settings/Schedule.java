package dev.tidemark.internal.settings;

import static java.util.Objects.requireNonNullElseGet;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * When an export runs by itself. It runs, is repaired or is followed.
 *
 * @param follow whether the scheduler keeps it followed, in the place of runs
 * @param zone null for that of the machine which keeps the schedule
 */
public record Schedule(
        @Nullable Cadence run,
        boolean follow,
        @Nullable Cadence repair,
        @Nullable ZoneId zone) {

    public ZoneId zoneHere() {
        return requireNonNullElseGet(zone, ZoneId::systemDefault);
    }
}
