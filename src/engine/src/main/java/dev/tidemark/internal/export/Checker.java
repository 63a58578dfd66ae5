package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Watermark;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Adoption;
import dev.tidemark.internal.table.Target;
import java.util.ArrayList;
import java.util.List;

/** Finds what would fail in a run, without writing. */
public final class Checker {
    private static final String PLAN = "Plan";

    private final Session session;

    public Checker(Session session) {
        this.session = session;
    }

    public CheckReport check() {
        Export export = session.export();
        List<Finding> findings = new ArrayList<>(session.source()
                .check(export.cursor() == null ? null : export.cursor().field()));
        findings.addAll(session.store().check());
        findings.addAll(session.warehouse().check(session.store().location().orElse(null)));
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
        Baseline found = Baseline.read(session);
        Plan plan = new Planner(session, found, Purpose.RUN, RunOptions.DEFAULT)
                .plan(false)
                .plan();
        Watermark from = plan.at(plan.scan().from());
        findings.add(Finding.ok(
                PLAN,
                "A run would read " + Words.count(plan.documents(), "document")
                        + (from == null ? ", in a full scan." : ", from " + from + " on.")));
        plan.warnings().stream()
                .filter(warning -> findings.stream().noneMatch(finding -> warning.contains(finding.detail())))
                .map(warning -> Finding.warning(PLAN, warning, ""))
                .toList()
                .forEach(findings::add);
        Long watermark = plan.watermark();
        // A table of live keys lacks its newest document when the last change deleted it, and a changelog has no
        // cursor.
        if (found.filledBy() != null
                && watermark != null
                && session.export().firebase() == null
                && (session.keepsHistory() || session.export().deleted() == null)) {
            findings.add(checkWatermark(requireNonNull(found.table()), plan, watermark));
        }
    }

    /** A table that was restored from a backup, or that lost its last rows, has a gap which no window covers. */
    private Finding checkWatermark(TableInfo table, Plan plan, long watermark) {
        Target target = Target.plain(session.warehouse(), table, plan.scan().cursor());
        Adoption adoption = plan.export().adoption();
        target = adoption == null ? target : target.adopted(adoption, null, List.of());
        boolean reached = (adoption != null && adoption.cursor() == null)
                || !session.warehouse()
                        .query(target.anyRow(target.cursor() + " >= " + target.position(watermark)), 1)
                        .values()
                        .isEmpty();
        return reached
                ? Finding.ok("Watermark", target.name() + " reaches its watermark, " + plan.at(watermark) + ".")
                : Finding.warning(
                        "Watermark",
                        target.name() + " is behind its watermark: it has no row at or after " + plan.at(watermark)
                                + ", so runs would skip what it lacks.",
                        "Run verify --repair.");
    }
}
