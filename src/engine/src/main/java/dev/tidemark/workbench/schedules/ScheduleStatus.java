package dev.tidemark.workbench.schedules;

import dev.tidemark.internal.exportfile.ScheduleReader;
import dev.tidemark.workbench.editing.ExportRef;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * When an export's schedule is next due, and whether it has been kept.
 *
 * @param run its cadence or {@code follow}, as an export file would have it
 * @param nextRun always ahead; a second try after a failure counts. Null while it is paused or followed
 * @param due whether a time has passed that is still to be made up
 * @param overdueSince the first time that was missed, once nothing seems about to make it up
 */
public record ScheduleStatus(
        String export,
        ExportRef ref,
        @Nullable String run,
        @Nullable String repair,
        ZoneId zone,
        boolean paused,
        @Nullable Instant nextRun,
        @Nullable Instant nextRepair,
        boolean due,
        @Nullable Instant overdueSince) {
    public boolean follows() {
        return ScheduleReader.FOLLOW.equals(run);
    }

    public boolean overdue() {
        return overdueSince != null;
    }
}
