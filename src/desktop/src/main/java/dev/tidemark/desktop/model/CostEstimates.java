package dev.tidemark.desktop.model;

import com.google.common.primitives.Doubles;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.members.SetEstimate;
import dev.tidemark.workbench.operations.SetEstimates;
import javafx.beans.property.LongProperty;
import javafx.beans.property.ReadOnlyLongProperty;
import javafx.beans.property.SimpleLongProperty;
import org.jspecify.annotations.Nullable;

/**
 * What a month of each schedule costs by its last preview, for the day that it takes the bills to tell. A source may bill
 * for a preview, so none is made for this, and an estimate is remembered until its schedule or mode changes.
 */
public final class CostEstimates {
    private final Remembered remembered;
    private final LongProperty changes = new SimpleLongProperty();

    CostEstimates(SetEstimates estimates, Previews previews, Remembered remembered, Background background) {
        this.remembered = remembered;
        previews.current().value().addListener((observable, before, now) -> {
            ExportOutline outline = now == null ? null : now.export().outline();
            if (now != null && outline != null && runsByItself(outline) && !now.reload()) {
                ExportRef ref = now.export().ref();
                background.inOrder(
                        () -> estimates.monthlyDollars(ref, now.preview()),
                        dollars -> keep(ref, outline, dollars),
                        // The file has changed meanwhile, and its page shows what is wrong with it.
                        problem -> {});
            }
        });
    }

    /** For a new file of many, whose members have no settings of their own yet. */
    public void keep(ExportFile file, SetEstimate estimate) {
        ExportOutline outline = file.outline();
        for (SetEstimate.Table table : estimate.tables()) {
            if (outline != null && table.problem() == null && table.member().isInPass()) {
                keep(new ExportRef(file.ref().file(), table.member().ref().member()), outline, table.monthlyDollars());
            }
        }
    }

    ReadOnlyLongProperty changes() {
        return changes;
    }

    /** In US dollars. */
    @Nullable
    Double of(ExportFile export) {
        ExportOutline outline = export.outline();
        String kept = remembered.get(key(export.ref()), "");
        if (kept.isEmpty() || outline == null || !runsByItself(outline)) {
            return null;
        }
        String basis = basis(outline);
        return kept.startsWith(basis) ? Doubles.tryParse(kept.substring(basis.length())) : null;
    }

    private void keep(ExportRef ref, ExportOutline outline, double dollars) {
        remembered.put(key(ref), basis(outline) + dollars);
        changes.set(changes.get() + 1);
    }

    private static boolean runsByItself(ExportOutline outline) {
        return outline.schedule() != null && !outline.paused() && !outline.isUnload();
    }

    private static String key(ExportRef ref) {
        return "month." + ref.name();
    }

    private static String basis(ExportOutline outline) {
        return outline.mode() + " " + outline.schedule() + " ";
    }
}
