package dev.tidemark.desktop.model;

import dev.tidemark.api.VerifySummary;
import dev.tidemark.workbench.history.RunRecord;

/** Where a run is, from the queue to its end. */
public enum RunState {
    QUEUED,
    RUNNING,
    STOPPING,
    SUCCEEDED,
    /** A verification that found differences and left them. */
    DIFFERENT,
    STAGED,
    FAILED,
    STOPPED,
    SUPERSEDED,
    INTERRUPTED;

    public static RunState of(RunRecord run) {
        return run.verification() == null ? valueOf(run.state().name()) : of(run.verification());
    }

    static RunState of(VerifySummary verification) {
        return verification.consistent() ? SUCCEEDED : DIFFERENT;
    }

    public boolean isActive() {
        return this == QUEUED || this == RUNNING || this == STOPPING;
    }

    /** Whether the next run may find staged work. */
    public boolean isUnfinished() {
        return this == STAGED || this == FAILED || this == STOPPED || this == INTERRUPTED;
    }
}
