package dev.tidemark.internal.table.migration;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Verdict;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableCode;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.state.Totals;
import java.util.List;
import java.util.Locale;

/** Refuses a change of settings that only a reload can follow, and says what that would cost the table. */
public final class ReloadLoss {
    private ReloadLoss() {}

    /** @param changes in words */
    public static TidemarkException refusal(ManagedTable table, Baseline found, List<String> changes) {
        return TableCode.SETTINGS_CHANGED
                .needsFix(
                        table.name() + " was filled under other settings: " + String.join("; ", changes) + ".",
                        "Undo the change, name another table, or reload, which builds the table anew and keeps the old one as a backup."
                                + (found.filledBy() == null ? "" : loss(table, found)))
                .offering(Remedy.RELOAD);
    }

    private static String loss(ManagedTable table, Baseline found) {
        Totals totals = found.checkpoint().totals();
        Verdict verdict = found.checkpoint().verdict();
        long live = totals != null && found.isAsCheckpointed() ? totals.live() + totals.gone() : live(table, found);
        long gone = verdict == null
                ? 0
                : verdict.waitingDeletes()
                        + verdict.apart().getOrDefault(Verdict.Apart.RETAINED, 0L)
                        + verdict.apart().getOrDefault(Verdict.Apart.DELETES_IGNORED, 0L);
        long rows = requireNonNull(found.table()).rows();
        return " Of the table's " + Words.count(rows, "row") + ", "
                + String.format(Locale.ROOT, "%,d", Math.min(rows, rows - live + gone))
                + " would leave it: earlier versions, and documents that the source no longer has.";
    }

    private static long live(ManagedTable table, Baseline found) {
        StoredRows rows = table.rowsOf(found);
        String sql = "SELECT COUNT(*) AS total FROM (" + rows.newest(rows.key() + " IS NOT NULL")
                + ") AS n WHERE NOT n._deleted";
        return (Long)
                requireNonNull(table.warehouse().query(sql, 1).values().get(0).get(0));
    }
}
