package dev.tidemark.desktop.model;

import dev.tidemark.api.RunSummary;
import dev.tidemark.workbench.history.LastRun;
import dev.tidemark.workbench.history.RunRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An export's last run, from this machine's history or from its destination.
 *
 * @param elsewhere whether the history does not have it
 */
public record Latest(RunStatus status, Instant time, long published, boolean elsewhere) {
    public static @Nullable Latest of(@Nullable RunRecord here, @Nullable LastRun there) {
        RunSummary summary = here == null ? null : here.summary();
        // The destination's clock is not this machine's, so a run is first known by what it left.
        boolean same = there != null && there.isOf(summary);
        if (there != null && !same && (here == null || there.lastSuccess().isAfter(here.updated()))) {
            return new Latest(
                    RunStatus.QUEUED.with(RunState.SUCCEEDED),
                    there.lastSuccess(),
                    there.lastSuccess().equals(there.finished()) ? there.published() : 0,
                    true);
        } else if (here == null) {
            return null;
        }
        RunStatus status = RunStatus.of(here);
        boolean switchedOff = here.kind() == RunRecord.Kind.FOLLOW && status.state() == RunState.STOPPED;
        return new Latest(
                switchedOff ? status.with(RunState.SUCCEEDED) : status,
                here.updated(),
                summary == null ? 0 : summary.published(),
                false);
    }

    /** A later verification or repair has the last word on a run that came to its end. */
    Latest inViewOf(@Nullable Checked checked) {
        return checked == null
                ? this
                : new Latest(status.with(status.state().with(checked.outcome())), time, published, elsewhere);
    }
}
