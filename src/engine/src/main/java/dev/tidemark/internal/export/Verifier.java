package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.internal.export.plan.Goal;
import dev.tidemark.internal.export.publish.Aftermath;
import dev.tidemark.internal.export.publish.Conclusion;
import dev.tidemark.internal.export.reconcile.Assessment;
import dev.tidemark.internal.export.reconcile.DeletePolicy;
import dev.tidemark.internal.export.reconcile.VerdictCode;
import dev.tidemark.internal.export.stage.WorkArea;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.sql.Comparison;
import dev.tidemark.internal.table.tail.TailFolder;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Compares source and table key by key, and for a repair publishes what differs. The keys are staged like any rows, so the
 * warehouse does the work. An attempt that fails leaves what it staged for the next, until this is closed.
 */
public final class Verifier implements AutoCloseable {
    private final Goal goal;
    private final Lock publishing;
    private @Nullable Operation last;
    private @Nullable VerifySummary published;
    private @Nullable Assessment assessment;

    /** @param publishing held for the transaction alone */
    public Verifier(Goal goal, Lock publishing) {
        this.goal = goal;
        this.publishing = publishing;
    }

    public static VerifySummary once(Session session, Goal goal) {
        try (Verifier verifier = new Verifier(goal, new ReentrantLock())) {
            return verifier.attempt(session);
        }
    }

    /** @param session a fresh one for each attempt */
    public VerifySummary attempt(Session session) {
        VerifySummary summary = published != null ? published : compare(session);
        if (goal instanceof Goal.Repair) {
            // The counts would otherwise be lost with whatever fails from here on.
            session.events().send(new RunEvent.Compared(summary));
            if (published != null) {
                Aftermath.runAfter(session.table());
            }
            Aftermath.refuseMassDelete(session.table().name(), requireNonNull(assessment));
        }
        return summary;
    }

    @Override
    public void close() {
        if (last != null) {
            last.clean();
            last = null;
        }
    }

    private VerifySummary compare(Session session) {
        new TailFolder(session.table()).foldChanges();
        try (Operation operation = Operation.plan(session, goal, found -> kept(session.area(), found))) {
            if (!operation.resumed()) {
                close();
            }
            last = operation;
            Conclusion conclusion = operation.conclude(null);
            Assessment assessed = conclusion.assessment();
            assessment = assessed;
            Comparison comparison = conclusion.comparison();
            session.events().stage(RunEvent.Stage.COMPARING);
            Differences found = Differences.of(
                    session.table().warehouse(),
                    comparison,
                    operation.plan().start().watermark());
            long deleted = found.keys(VerifySummary.Kind.DELETED);
            boolean ignoresDeletes = assessed.policy() == DeletePolicy.IGNORE;
            if (deleted > 0 && ignoresDeletes) {
                session.events()
                        .warn(VerdictCode.DELETES_IGNORED.warning(
                                "The export ignores deletes, so keys that are gone from the source stay in the table.",
                                Remedy.set("deletes", "apply")));
            }

            long rows = found.keys(VerifySummary.Kind.MISSING) + found.keys(VerifySummary.Kind.STALE);
            boolean repairs = goal instanceof Goal.Repair && rows + assessed.ends() > 0;
            long repaired = repairs ? publish(operation, conclusion) : 0;
            Verdict verdict = assessed.verdict();
            VerifySummary summary = new VerifySummary(
                    session.export().name(),
                    conclusion.stagedDocuments(),
                    found.keys(VerifySummary.Kind.MISSING),
                    found.keys(VerifySummary.Kind.STALE),
                    deleted,
                    found.pending(),
                    repaired,
                    verdict.apart().getOrDefault(Verdict.Apart.SHARED_KEYS, 0L),
                    found.first(),
                    goal instanceof Goal.Repair
                            ? verdict.waitingDeletes() == 0
                            : rows + (ignoresDeletes ? 0 : deleted) == 0,
                    session.events().warningDetails());
            published = repairs ? summary : null;
            return summary;
        }
    }

    private long publish(Operation operation, Conclusion conclusion) {
        publishing.lock();
        try {
            return operation.publish(conclusion).published();
        } finally {
            publishing.unlock();
        }
    }

    private Optional<WorkArea.Unfinished> kept(WorkArea area, Baseline found) {
        return Optional.ofNullable(last)
                .map(Operation::plan)
                .filter(plan -> plan.base().equals(found.state().runId()) && plan.hadRows() == found.hasRows())
                .flatMap(plan -> area.withManifests(plan, goal));
    }
}
