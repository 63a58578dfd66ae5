package dev.tidemark.workbench.history;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.Warning;
import dev.tidemark.workbench.text.Figures;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * What the last verification found and left. It compares every row, so it sees what a run's counts cannot, such as
 * rows that were edited in the table by hand.
 *
 * @param rows missing and stale ones
 * @param publishedSince by the runs of this machine
 */
record Unrepaired(Instant found, long rows, long publishedSince) {
    /** Another machine may have repaired the table, so the most that can be said is that it is unchecked. */
    RunSummary qualify(RunSummary run) {
        Verdict verdict = run.verdict();
        if (verdict == null
                || verdict.outcome() != Verdict.Outcome.MATCHES
                || publishedSince + run.published() >= rows) {
            return run;
        }
        String reason = "The verification of " + Figures.time(found) + " found " + Figures.count(rows, "row")
                + " missing or stale, and the runs since have published fewer.";
        Warning warning = HistoryCode.DIFFERENCES_UNREPAIRED.warning(
                "Differences that a verification found may be left.", Remedy.REPAIR);
        return new RunSummary(
                run.export(),
                run.runId(),
                run.status(),
                run.resumed(),
                run.read(),
                run.published(),
                run.extra(),
                run.bytes(),
                run.watermark(),
                run.elapsed(),
                Stream.concat(run.warningDetails().stream(), Stream.of(warning)).toList(),
                null,
                new Verdict(
                        Verdict.Outcome.UNCHECKED,
                        verdict.documents(),
                        verdict.rows(),
                        verdict.apart(),
                        verdict.waitingDeletes(),
                        verdict.checkedAt(),
                        null,
                        reason));
    }
}
