package dev.tidemark.desktop.model;

import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.workbench.history.RunRecord;
import org.jspecify.annotations.Nullable;

/** Where a run is, from the queue to its end. */
public enum RunState {
    QUEUED,
    RUNNING,
    STOPPING,
    SUCCEEDED,
    /** It came to its end, and the table differs from the source. */
    DIFFERENT,
    /** It came to its end, and could not tell whether the table matches. */
    UNCHECKED,
    STAGED,
    FAILED,
    STOPPED,
    SUPERSEDED,
    INTERRUPTED;

    public static RunState of(RunRecord run) {
        return valueOf(run.state().name()).with(run.outcome());
    }

    public static RunState of(PastRun run) {
        return valueOf(run.status().name()).with(run.differs() ? Verdict.Outcome.DIFFERS : null);
    }

    static RunState of(RunSummary run) {
        return valueOf(run.status().name())
                .with(run.verdict() == null ? null : run.verdict().outcome());
    }

    static RunState of(VerifySummary verification) {
        return verification.consistent() ? SUCCEEDED : DIFFERENT;
    }

    /** Work that came to its end is only as good as its table. */
    RunState with(Verdict.@Nullable Outcome outcome) {
        if (outcome == null || !isComplete()) {
            return this;
        }
        return switch (outcome) {
            case MATCHES -> SUCCEEDED;
            case DIFFERS -> DIFFERENT;
            case UNCHECKED -> UNCHECKED;
        };
    }

    /** Whether it did all its work, however the table stands. */
    public boolean isComplete() {
        return this == SUCCEEDED || this == DIFFERENT || this == UNCHECKED;
    }

    public boolean isActive() {
        return this == QUEUED || this == RUNNING || this == STOPPING;
    }

    /** Whether the next run may find staged work. */
    public boolean isUnfinished() {
        return this == STAGED || this == FAILED || this == STOPPED || this == INTERRUPTED;
    }
}
