package dev.tidemark.desktop.model;

import dev.tidemark.api.Verdict;
import dev.tidemark.workbench.history.LastRun;
import dev.tidemark.workbench.history.RunRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The last comparison of a table with its source: by a run, a verification or a repair, on any machine.
 *
 * @param verdict null for a verification or a repair of this machine
 */
public record Checked(
        Verdict.Outcome outcome, Instant time, @Nullable Verdict verdict, boolean elsewhere) {
    static @Nullable Checked of(@Nullable RunRecord here, @Nullable LastRun there) {
        Verdict own =
                here == null || here.summary() == null ? null : here.summary().verdict();
        Verdict other = there == null ? null : there.verdict();
        if (there != null
                && other != null
                && (here == null
                        || (!there.isOf(here.summary()) && other.checkedAt().isAfter(here.updated())))) {
            return new Checked(other.outcome(), other.checkedAt(), other, true);
        }
        return here == null || here.outcome() == null ? null : new Checked(here.outcome(), here.updated(), own, false);
    }

    public RunState state() {
        return RunState.SUCCEEDED.with(outcome);
    }
}
