package dev.tidemark.internal.export.reconcile;

import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.table.state.Coverage;

/** What becomes of the row of a document that is gone. */
public enum DeletePolicy {
    APPLY,
    IGNORE,
    /** The table's owner may rely on such rows, and has not chosen yet. */
    WAIT;

    /** @param routine whether an ordinary run with a cursor found it gone, which a released one never did */
    public static DeletePolicy of(Export export, Coverage coverage, boolean routine) {
        if (export.destination().mode() == Destination.Mode.REPLACE) {
            return APPLY;
        }
        return switch (export.deletes()) {
            case APPLY -> APPLY;
            case IGNORE -> IGNORE;
            case UNSET ->
                switch (coverage.provenance()) {
                    case OWN -> APPLY;
                    case RELEASED -> routine || export.source().hasRetention() ? WAIT : APPLY;
                    case ADOPTED -> WAIT;
                };
        };
    }
}
