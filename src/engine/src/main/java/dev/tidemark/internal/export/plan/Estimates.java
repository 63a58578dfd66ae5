package dev.tidemark.internal.export.plan;

import dev.tidemark.api.Cost;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Tracker;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What operations on a table are likely to be billed, at list prices. */
public record Estimates(ManagedTable table, Source source) {
    /** BigQuery bills at least 10 MB for each table in each statement, and a publish has about this many of those. */
    private static final long LEAST_BILLED = 12 * 10_000_000L;

    private static final long OWN_COLUMN_BYTES = 100;

    public Cost of(Plan plan, Baseline baseline, Goal goal) {
        long reads = source.readsFor(plan.scan(), plan.documents());
        boolean idle = plan.documents() == 0 && plan.hadRows() && !plan.scan().whole();
        long bytes = table.warehouse().bills() && !idle
                ? LEAST_BILLED + plan.bytes() + tableBytes(baseline.table(), goal)
                : 0;
        return new Cost(reads, bytes, dollars((double) reads, (double) bytes));
    }

    /** Null where the source bills nothing for counting and auditing. */
    public Preview.@Nullable Checking checking(Plan plan, Baseline baseline, RunOptions options) {
        Optional<Duration> interval = interval();
        Tracker.CheckingCost cost = plan.start()
                .tracker(source)
                .cost(
                        plan.start().inquiry(table.export(), baseline, options),
                        plan.scan(),
                        interval.orElse(Duration.ofDays(1)));
        return cost.equals(new Tracker.CheckingCost(0, 0, 0))
                ? null
                : new Preview.Checking(
                        cost.counting(),
                        cost.auditing(),
                        dollars((double) (cost.counting() + cost.auditing()), 0),
                        interval.map(known -> dollars((double) cost.monthly(), 0))
                                .orElse(null));
    }

    public double dollars(double reads, double bytesBilled) {
        return reads * table.export().source().pricePerRead()
                + bytesBilled * table.export().destination().pricePerByteBilled();
    }

    /** The most that one small flush or fold bills, besides its own rows, while the table has this size. */
    public long flushBytes(long tableBytes) {
        boolean matchesWholeTable = rewritesOrReadsData() || !table.export().namesKeys();
        return LEAST_BILLED + (matchesWholeTable ? tableBytes : 0);
    }

    /** Tidemark's own columns are read once to count and once to compare. */
    private long tableBytes(@Nullable TableInfo info, Goal goal) {
        if (info == null) {
            return 0;
        }
        long own = Math.min(info.bytes(), OWN_COLUMN_BYTES * info.rows());
        return own + (rewritesOrReadsData() && goal.stagesFields() ? info.bytes() : own);
    }

    /** A DELETE bills every column of the blocks that it touches, and data is most of a changelog. */
    private boolean rewritesOrReadsData() {
        return !table.keepsHistory() || table.layout().readsOldData();
    }

    /** The mean time between scheduled runs. */
    private Optional<Duration> interval() {
        return Optional.ofNullable(table.export().unattended().schedule())
                .map(Schedule::run)
                .map(Cadence::meanInterval);
    }
}
