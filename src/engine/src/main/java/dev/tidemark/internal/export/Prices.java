package dev.tidemark.internal.export;

import dev.tidemark.api.Cost;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Google's list prices in US dollars, for regions in the United States, as of December 2026. */
public final class Prices {

    public static final double PER_BYTE_BILLED = 6.25 / (1L << 40);
    public static final double PER_BYTE_READ = 1.10 / (1L << 40);
    public static final double PER_BYTE_OF_EGRESS = 0.12 / (1L << 30);

    /** BigQuery bills at least 10 MB for each table in each statement, and a run has about this many of those. */
    private static final long LEAST_BILLED = 12 * 10_000_000L;

    private static final long OWN_COLUMN_BYTES = 100;

    private Prices() {}

    static Cost estimate(Session session, Baseline baseline, Plan plan) {
        long reads = session.source().readsFor(plan.scan(), plan.documents());
        long bytes = session.warehouse().bills()
                ? LEAST_BILLED + plan.bytes() + tableBytes(session, baseline.table(), plan)
                : 0;
        return new Cost(reads, bytes, dollars(session.export(), (double) reads, (double) bytes));
    }

    public static double dollars(Export export, double reads, double bytesBilled) {
        return reads * export.source().pricePerRead()
                + bytesBilled * export.destination().pricePerByteBilled();
    }

    /** The most that one small flush bills, besides its own rows, while the table has this size. */
    public static long flushBytes(Session session, long tableBytes) {
        Export export = session.export();
        boolean matchesWholeTable = !session.keepsHistory()
                || !Flusher.namesKeys(export)
                || readsOldData(export)
                || TableOptionRules.hindersFlushes(
                        export,
                        session.warehouse()
                                .describe(session.warehouse().target())
                                .orElse(null));
        return LEAST_BILLED + (matchesWholeTable ? tableBytes : 0);
    }

    /** For a table that makes flushes cost many times the minimum. */
    static Optional<String> flushWarning(Session session, TableInfo table) {
        long bytes = flushBytes(session, table.bytes());
        double flushes = (double) Duration.ofDays(1).toMillis()
                / (double) session.export().flush().toMillis();
        return bytes < 5 * LEAST_BILLED
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "Each flush can be billed for all of %s: up to $%,.0f a day while the source keeps changing."
                                + " Raise flush, or %s.",
                        session.warehouse().target(),
                        dollars(session.export(), 0, flushes * (double) bytes),
                        session.export().firebase() == null
                                ? "use mode append without key"
                                : "set destination.oldData to false and cluster by timestamp"));
    }

    private static boolean readsOldData(Export export) {
        return export.firebase() != null && export.firebase().oldData();
    }

    private static long tableBytes(Session session, @Nullable TableInfo table, Plan plan) {
        if (table == null) {
            return 0;
        } else if ((!session.keepsHistory() || readsOldData(session.export())) && plan.purpose() != Purpose.VERIFY) {
            // A DELETE bills every column of the blocks that it touches, and data is most of a changelog.
            return table.bytes();
        }
        boolean onlyWindow = plan.scan().from() != null
                && session.export().key().isEmpty()
                && table.layoutColumns().contains(OwnColumns.CURSOR);
        return Math.min(table.bytes(), OWN_COLUMN_BYTES * (onlyWindow ? plan.documents() : table.rows()));
    }
}
