package dev.tidemark.internal.export.publish;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.export.reconcile.Assessment;
import dev.tidemark.internal.export.reconcile.VerdictCode;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.ManagedTable;

/** What follows a publish, and cannot undo it. */
public final class Aftermath {
    private Aftermath() {}

    /** Runs the export's {@code after} statements. */
    public static void runAfter(ManagedTable table) {
        try {
            table.export().after().forEach(table.warehouse()::execute);
        } catch (TidemarkException e) {
            throw PublishCode.AFTER_FAILED.failure(
                    e.kind(),
                    "The rows were published, but the SQL under after did not finish: " + e.problem(),
                    "It runs again after the next run. " + e.remedy(),
                    e);
        }
    }

    /** For an operation that was asked to compare the whole source, and so fails if it cannot make the table match. */
    public static void refuseMassDelete(TableName table, Assessment assessment) {
        if (assessment.guarded()) {
            throw VerdictCode.MASS_DELETE
                    .needsFix(
                            "More than half of the keys in " + table
                                    + " are gone from the source. The rest was published, and "
                                    + Words.count(assessment.verdict().waitingDeletes(), "delete") + " wait.",
                            "If the documents were really deleted, allow the deletes.")
                    .offering(Remedy.ALLOW_DELETES);
        }
    }
}
