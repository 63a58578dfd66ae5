package dev.tidemark.internal.export.preview;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.Code;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Watermark;
import dev.tidemark.internal.export.plan.Goal;
import dev.tidemark.internal.export.plan.Plan;
import dev.tidemark.internal.export.plan.Planner;
import dev.tidemark.internal.export.reconcile.DeletePolicy;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.WriteStreams;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.sql.Adoption;
import dev.tidemark.internal.table.sql.Target;
import java.util.ArrayList;
import java.util.List;

/** Finds what would fail in a run, without writing. */
public final class Checker {
    private static final String PLAN = "Plan";
    private static final String STREAMING = "Streaming";

    private enum CheckCode implements Code {
        BEHIND_WATERMARK,
        DOCUMENTS_EXPIRE
    }

    private final ManagedTable table;
    private final Source source;
    private final Store store;
    private final Planner planner;

    public Checker(ManagedTable table, Source source, Store store, Planner planner) {
        this.table = table;
        this.source = source;
        this.store = store;
        this.planner = planner;
    }

    public CheckReport check() {
        Export export = table.export();
        List<Finding> findings = new ArrayList<>(
                source.check(export.cursor() == null ? null : export.cursor().field()));
        findings.addAll(store.check());
        findings.addAll(table.warehouse().check(store.location().orElse(null)));
        // A plan needs all three services, and would only repeat what failed there.
        if (new CheckReport(export.name(), findings).passed()) {
            try {
                checkPlan(findings);
            } catch (TidemarkException e) {
                if (e.kind() == TidemarkException.Kind.STOPPED) {
                    throw e;
                }
                findings.add(Finding.failed(PLAN, e));
            }
        }
        return new CheckReport(export.name(), findings);
    }

    private void checkPlan(List<Finding> findings) {
        Baseline found = table.read();
        Plan plan = planner.plan(RunIds.next(), found, new Goal.Copy(RunOptions.DEFAULT), Planner.Sampling.SPARING)
                .plan();
        Watermark from = plan.at(plan.scan().from());
        findings.add(Finding.ok(
                PLAN,
                "A run would read " + Words.count(plan.documents(), "document")
                        + (from != null
                                ? ", from " + from + " on."
                                : plan.scan().whole() ? ", in a full scan." : ".")));
        plan.warnings().stream()
                .filter(warning ->
                        findings.stream().noneMatch(finding -> warning.message().contains(finding.detail())))
                .map(warning -> Finding.warning(PLAN, warning))
                .toList()
                .forEach(findings::add);
        source.expiry().ifPresent(rule -> findings.add(checkExpiry(rule, plan)));
        Schedule schedule = table.export().unattended().schedule();
        if (found.table() != null && (found.state().following() != null || (schedule != null && schedule.follow()))) {
            table.warehouse().writeStreams().ifPresent(streams -> findings.add(checkStreams(streams)));
        }
        Long watermark = plan.start().watermark();
        // A table of live keys lacks its newest document when the last change deleted it, as does one that is pruned,
        // and a changelog has no cursor.
        if (found.filledBy() != null
                && watermark != null
                && table.layout().storesCursor()
                && table.export().retain().shortest().isEmpty()
                && (table.keepsHistory() || table.export().deleted() == null)) {
            findings.add(checkWatermark(requireNonNull(found.table()), plan, watermark));
        }
    }

    /** Streams have an address of their own, which a firewall or a proxy may not let through. */
    private Finding checkStreams(WriteStreams streams) {
        try {
            streams.requireReachable(table.name());
            return Finding.ok(STREAMING, "The service through which a follower streams its changes can be reached.");
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            return Finding.failed(STREAMING, e);
        }
    }

    /** It is a warning only until the export says what it wants. */
    private Finding checkExpiry(String rule, Plan plan) {
        Export export = table.export();
        DeletePolicy policy = DeletePolicy.of(export, plan.start().coverage(), export.cursor() != null);
        String detail = rule
                + switch (policy) {
                    case APPLY -> " Runs then delete its row too.";
                    case IGNORE -> " Its row stays, since the export ignores deletes.";
                    case WAIT -> " Its row stays until you choose whether this export applies deletes.";
                };
        return export.deletes() != Export.Deletes.UNSET || export.destination().mode() == Destination.Mode.REPLACE
                ? Finding.ok("Expiry", detail)
                : Finding.warning(
                        CheckCode.DOCUMENTS_EXPIRE,
                        "Expiry",
                        detail,
                        "Set deletes to ignore to keep such rows, or to apply.",
                        Remedy.set("deletes", "ignore"),
                        Remedy.set("deletes", "apply"));
    }

    /** A table that was restored from a backup, or that lost its last rows, has a gap which no cursor range covers. */
    private Finding checkWatermark(TableInfo info, Plan plan, long watermark) {
        Target target = table.target(info, plan.scan().cursor());
        Adoption adoption = plan.export().adoption();
        boolean reached = (adoption != null && adoption.cursor() == null)
                || table.hasRow(
                        target,
                        table.rows(target, adoption, plan.schema()).cursor() + " >= " + target.position(watermark));
        return reached
                ? Finding.ok("Watermark", target.name() + " reaches its watermark, " + plan.at(watermark) + ".")
                : Finding.warning(
                        CheckCode.BEHIND_WATERMARK,
                        "Watermark",
                        target.name() + " is behind its watermark: it has no row at or after " + plan.at(watermark)
                                + ", so it lacks rows that it once had.",
                        "Repair the table.",
                        Remedy.REPAIR);
    }
}
