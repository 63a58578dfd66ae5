package dev.tidemark.desktop.model;

import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.api.Warning;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.history.Progress;
import dev.tidemark.workbench.history.RunRecord;
import java.util.List;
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
        return new RunStatus(RunState.of(summary), null, summary, null, problemOf(summary));
    }

    public static RunStatus of(VerifySummary verification) {
        return new RunStatus(RunState.of(verification), null, null, verification, null);
    }

    public static RunStatus of(RunRecord run) {
        return new RunStatus(RunState.of(run), null, run.summary(), run.verification(), problemOf(run.summary()));
    }

    public @Nullable Verdict verdict() {
        return summary == null ? null : summary.verdict();
    }

    public List<Warning> warnings() {
        return summary != null
                ? summary.warningDetails()
                : verification != null ? verification.warningDetails() : List.of();
    }

    /** Whether it succeeded, with nothing that the user should read. */
    public boolean isPlainSuccess() {
        Verdict verdict = verdict();
        return state == RunState.SUCCEEDED
                && warnings().isEmpty()
                && (verdict == null || !verdict.apart().containsKey(Verdict.Apart.SHARED_KEYS));
    }

    RunStatus with(VerifySummary compared) {
        return new RunStatus(state, progress, summary, compared, problem);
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
