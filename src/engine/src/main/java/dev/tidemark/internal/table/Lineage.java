package dev.tidemark.internal.table;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.sql.Adoption;
import dev.tidemark.internal.table.state.Coverage;
import dev.tidemark.internal.table.state.Fingerprint;
import org.jspecify.annotations.Nullable;

/**
 * Whose rows a table holds, and how far they reach: by its state, or by a look at the rows of another tool.
 *
 * @param adoption null unless another tool's rows stand among Tidemark's
 */
public record Lineage(@Nullable Adoption adoption, @Nullable Long watermark, Coverage coverage) {
    /** It only reads. The first publish stores what it found. */
    public static Lineage of(ManagedTable table, Baseline baseline, @Nullable Cursor cursor, Events events) {
        Fingerprint filledBy = baseline.filledBy();
        Adopter adopter = new Adopter(table, baseline, cursor, events);
        if (filledBy != null) {
            Coverage coverage = requireNonNull(baseline.state().lastRun()).coverage();
            Adoption adoption = filledBy.adoption();
            // Format 1 recorded an adoption, but not where the old rows end.
            boolean unrecorded = adoption != null && baseline.checkpoint().verdict() == null;
            return new Lineage(
                    adoption,
                    baseline.checkpoint().watermark(),
                    unrecorded ? adopter.coverage(requireNonNull(adoption)) : coverage);
        } else if (!baseline.hasRows() || !table.layout().storesCursor()) {
            // The extension applied deletes, so the owner of its table expects them.
            return new Lineage(null, null, Coverage.EVERYTHING);
        } else if (!adopter.findsOldRows()) {
            return new Lineage(null, null, new Coverage(null, Coverage.Provenance.RELEASED));
        }
        Lineage adopted = adopter.adopt();
        events.warn(TableCode.TABLE_ADOPTED.warning(
                "Tidemark adopts " + table.name() + ": it adds its own columns and changes no old row"
                        + (table.keepsHistory() ? "." : " but those that a document replaces.")));
        return adopted;
    }

    /** Without a key: the adopted watermark, at or before which no document is ever exported. */
    public @Nullable Long floor() {
        return adoption == null ? null : adoption.floor();
    }
}
