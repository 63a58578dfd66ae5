package dev.tidemark.desktop.model;

import dev.tidemark.api.RunSummary;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.history.Progress;
import dev.tidemark.workbench.history.RunRecord;
import org.jspecify.annotations.Nullable;

/**
 * A run at one moment.
 *
 * @param progress null before it starts, and when the history no longer has it
 */
public record RunStatus(
        RunState state,
        @Nullable Progress progress,
        @Nullable RunSummary summary,
        @Nullable VerifySummary verification,
        @Nullable Problem problem) {
    static final RunStatus QUEUED = new RunStatus(RunState.QUEUED, null, null, null, null);

    public static RunStatus of(RunSummary summary) {
        return new RunStatus(RunState.valueOf(summary.status().name()), null, summary, null, problemOf(summary));
    }

    public static RunStatus of(VerifySummary verification) {
        return new RunStatus(RunState.of(verification), null, null, verification, null);
    }

    public static RunStatus of(RunRecord run) {
        return new RunStatus(RunState.of(run), null, run.summary(), run.verification(), problemOf(run.summary()));
    }

    RunStatus with(RunState next) {
        return new RunStatus(next, progress, summary, verification, problem);
    }

    RunStatus with(@Nullable Progress now) {
        return new RunStatus(state, now, summary, verification, problem);
    }

    private static @Nullable Problem problemOf(@Nullable RunSummary summary) {
        return summary == null || summary.failure() == null ? null : Problem.of(summary.failure());
    }
}
