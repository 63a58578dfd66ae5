package dev.tidemark.internal.export.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.Verdict;
import dev.tidemark.internal.export.plan.Goal;
import dev.tidemark.internal.export.plan.Plan;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Reconciled;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.Counted;
import dev.tidemark.internal.table.state.Checkpoint;
import dev.tidemark.internal.table.state.Totals;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides about deletes, and makes the verdict from what the source's tracker found and what the table holds. */
public final class Assessor {
    private final Export export;
    private final Baseline baseline;
    private final Plan plan;
    private final Reconciler table;

    public Assessor(Export export, Baseline baseline, Plan plan, Reconciler table) {
        this.export = export;
        this.baseline = baseline;
        this.plan = plan;
        this.table = table;
    }

    public Assessment assess(Reconciled found, Goal goal) {
        boolean routine = goal instanceof Goal.Copy
                && export.cursor() != null
                && baseline.state().following() == null;
        DeletePolicy policy = DeletePolicy.of(export, plan.start().coverage(), routine);
        Counted counted = count(found).orElse(null);
        if (counted == null) {
            Verdict verdict = verdict(found, null, policy, false);
            return new Assessment(found.finding(), checkpoint(found, null, verdict), policy, false, 0, false, false);
        }

        long gone = counted.totals().gone();
        boolean guarded = policy == DeletePolicy.APPLY && !goal.options().allowDeletes() && areTooMany(counted, found);
        long kept = policy == DeletePolicy.APPLY && !guarded ? 0 : gone;
        Totals distinct = counted.totals().leaving(kept, guarded ? gone : 0);
        Totals totals = distinct.plus(0, indistinguishable(counted));
        Totals before = requireNonNullElse(baseline.checkpoint().totals(), Totals.NONE);
        Verdict verdict = verdict(found, totals, policy, guarded);
        warn(verdict, guarded, totals.shared() != before.shared() || !(goal instanceof Goal.Copy));
        return new Assessment(
                found.finding(),
                checkpoint(found, totals, verdict),
                policy,
                guarded,
                gone - kept + counted.copies(),
                !totals.apart().equals(before.apart()),
                !distinct.apart().equals(Totals.NONE.apart()));
    }

    /** The table is asked only where its totals cannot be worked out. Empty where nobody could use them. */
    private Optional<Counted> count(Reconciled found) {
        Totals before = baseline.checkpoint().totals();
        long staged = table.changesSincePosition().orElse(-1);
        if (table.lastCount().isPresent()
                || !table.absence().provesNothing()
                || plan.scan().whole()) {
            return Optional.of(table.counted());
        } else if (before != null && staged == 0) {
            return Optional.of(Counted.of(before));
        } else if (!export.key().isEmpty() || export.deleted() != null || table.hasApartTable()) {
            return Optional.of(table.counted());
        } else if (found.documents() == null) {
            return Optional.empty();
        }
        // If the source has grown by as many documents as were staged, each of them is new and none has gone.
        boolean allNew = before != null
                && staged > 0
                && found.documents() + found.retained() + found.ignored() == before.documents() + staged;
        return Optional.of(allNew ? Counted.of(requireNonNull(before).plus(staged, 0)) : table.counted());
    }

    /** Once held back they stay so, since a table that grows would otherwise let them through unasked. */
    private boolean areTooMany(Counted counted, Reconciled found) {
        long gone = counted.totals().gone();
        Totals before = baseline.checkpoint().totals();
        long remaining = counted.totals().live() - counted.added() - found.retained();
        return gone > 0 && (gone > remaining || (before != null && before.guarded() > 0 && gone >= before.guarded()));
    }

    /** Staged documents that share their key and their id, as all lines of a file with one key do. */
    private long indistinguishable(Counted counted) {
        boolean readOnce = table.stagedOnlyThePlan() && (plan.scan().whole() || !table.canList());
        return !export.key().isEmpty() && readOnce && counted.staged() > 0
                ? table.stagedDocuments() - counted.staged()
                : 0;
    }

    private Checkpoint checkpoint(Reconciled found, @Nullable Totals totals, Verdict verdict) {
        boolean saves = plan.start().savesPosition();
        return new Checkpoint(
                plan.start().nextWatermark(),
                saves ? found.position() : table.oldPosition(),
                saves ? totals : null,
                verdict,
                null);
    }

    private Verdict verdict(Reconciled found, @Nullable Totals totals, DeletePolicy policy, boolean guarded) {
        Totals known = requireNonNullElse(totals, Totals.NONE);
        long waiting = policy == DeletePolicy.IGNORE ? 0 : known.gone();
        Verdict.Outcome outcome = Verdict.Outcome.MATCHES;
        String reason = found.caveat();
        if (found.finding() instanceof Reconciled.Finding.Differs differs) {
            outcome = Verdict.Outcome.DIFFERS;
            reason = differs.reason();
        } else if (waiting > 0) {
            outcome = Verdict.Outcome.DIFFERS;
            reason = Words.count(waiting, "delete")
                    + (waiting == 1 ? " waits" : " wait")
                    + (guarded
                            ? ", since more than half of the table's keys are gone from the source."
                            : " for your choice, since runs into this table never applied any.");
        } else if (found.finding() instanceof Reconciled.Finding.Unchecked unchecked) {
            outcome = Verdict.Outcome.UNCHECKED;
            reason = unchecked.reason();
        }
        Long documents =
                found.documents() == null && totals != null && plan.scan().whole()
                        ? (Long) (totals.documents() - found.retained())
                        : found.documents();
        return new Verdict(
                outcome,
                documents,
                totals == null ? null : totals.live() + totals.gone(),
                Map.of(
                        Verdict.Apart.RETAINED, found.retained(),
                        Verdict.Apart.DELETES_IGNORED, found.ignored() + known.gone() - waiting,
                        Verdict.Apart.OUT_OF_RANGE, found.outOfRange(),
                        Verdict.Apart.SOFT_DELETED, known.softDeleted(),
                        Verdict.Apart.SHARED_KEYS, known.shared()),
                waiting,
                baseline.now(),
                found.auditedSince(),
                reason);
    }

    private void warn(Verdict verdict, boolean guarded, boolean ofSharedKeys) {
        Events events = table.events();
        long shared = verdict.apart().getOrDefault(Verdict.Apart.SHARED_KEYS, 0L);
        if (shared > 0 && ofSharedKeys) {
            events.warn(
                    VerdictCode.SHARED_KEYS.warning(
                            Words.count(shared, "document") + (shared == 1 ? " has" : " have")
                                    + " no row, since another has the same key. If each should have one, choose a key that tells them apart."));
        }
        String gone = Words.count(verdict.waitingDeletes(), "document")
                + (verdict.waitingDeletes() == 1 ? " is" : " are") + " gone from the source";
        if (guarded) {
            events.warn(VerdictCode.MASS_DELETE.warning(
                    gone + ", which is more than half. Their rows stay until you allow the deletes.",
                    Remedy.ALLOW_DELETES,
                    Remedy.set("deletes", "ignore")));
        } else if (verdict.waitingDeletes() > 0) {
            events.warn(VerdictCode.DELETES_WAIT.warning(
                    gone + ". Their rows stay until you choose whether this export applies deletes or ignores them.",
                    Remedy.set("deletes", "apply"),
                    Remedy.set("deletes", "ignore")));
        }
    }
}
