package dev.tidemark.internal.export.plan;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.Watermark;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.Lineage;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableRules;
import dev.tidemark.internal.table.state.Coverage;
import dev.tidemark.internal.table.state.Fingerprint;

/** Holds the export against its table, and finds where an operation picks up. */
final class Starter {
    /** @param blank the source is empty, so that the cursor's kind is unknown and there is nothing to read */
    record Found(Start start, Fingerprint fingerprint, boolean blank) {}

    private final ManagedTable table;
    private final Export export;
    private final Source source;
    private final String keyMark;
    private final Events events;

    Starter(ManagedTable table, Source source, String keyMark, Events events) {
        this.table = table;
        this.export = table.export();
        this.source = source;
        this.keyMark = keyMark;
        this.events = events;
    }

    Found find(Baseline baseline, Goal goal) {
        export.warnings().forEach(events::warn);
        CursorSettings settings = export.cursor();
        Fingerprint stated = Fingerprint.of(export, keyMark, settings == null ? null : settings.kind(), null);
        refuseContradictions(baseline, stated, goal.options());
        Cursor cursor = settings == null
                ? null
                : CursorChoice.find(source, settings, baseline).orElse(null);
        if (settings != null && cursor == null) {
            return new Found(
                    everything(Inquiry.Reach.WHOLE, false, Coverage.EVERYTHING, true),
                    Fingerprint.of(export, keyMark, null, null),
                    true);
        }

        table.layout().requireFit(table.name(), baseline, cursor);
        Lineage lineage = Lineage.of(table, baseline, cursor, events);
        Fingerprint fingerprint =
                Fingerprint.of(export, keyMark, cursor == null ? null : cursor.kind(), lineage.adoption());
        Inquiry.Reach reach = goal.reach() == Inquiry.Reach.CHANGES && readsWhole(baseline, stated)
                ? Inquiry.Reach.WHOLE
                : goal.reach();
        if (cursor == null) {
            return new Found(everything(reach, baseline.hasRows(), lineage.coverage(), false), fingerprint, false);
        }
        Long floor = lineage.floor();
        if (floor != null) {
            explainFloor(cursor.watermark(floor), goal);
        }
        CursorRange range = new CursorRange(table, source, baseline, cursor, lineage, events);
        return new Found(
                goal instanceof Goal.Copy ? range.forRun(reach, goal.options()) : range.forComparison(reach),
                fingerprint,
                false);
    }

    private void refuseContradictions(Baseline baseline, Fingerprint stated, RunOptions options) {
        if (!options.newHashKey()) {
            TableRules.refuseOtherHashKey(table.name(), stated, baseline.state());
        }
        if ((options.since().isPresent() || options.until().isPresent()) && (export.cursor() == null || isReplaced())) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "A start or an end has no meaning here: "
                            + (isReplaced() ? "mode replace mirrors the whole source." : "this export has no cursor."),
                    "Leave it out.");
        }
    }

    private boolean readsWhole(Baseline baseline, Fingerprint stated) {
        Fingerprint filledBy = baseline.filledBy();
        if (filledBy != null && stated.hasOtherDeletedRuleThan(filledBy)) {
            events.warn(PlanCode.DELETED_RULE_CHANGED.warning(
                    "The deleted rule has changed, so the whole source is held against it once."));
            return true;
        }
        return !baseline.hasRows() || isReplaced();
    }

    private boolean isReplaced() {
        return export.destination().mode() == Destination.Mode.REPLACE;
    }

    private static Start everything(Inquiry.Reach reach, boolean provesAbsence, Coverage coverage, boolean byCursor) {
        return new Start(
                reach, new Scan(null, null, provesAbsence, null), null, 0, null, null, null, coverage, byCursor);
    }

    private void explainFloor(Watermark floor, Goal goal) {
        String limit = table.name() + " was adopted without a key, so nothing up to " + floor + " is ever read";
        if (goal instanceof Goal.Repair) {
            throw PlanCode.ADOPTED_WITHOUT_KEY
                    .needsFix(
                            limit + ", and a repair would repeat the old rows.",
                            "Read a later range again, or reload the table to build it anew.")
                    .offering(Remedy.SINCE, Remedy.RELOAD);
        }
        events.warn(PlanCode.ADOPTED_WITHOUT_KEY.warning(limit + ", and repairs are refused."));
    }
}
