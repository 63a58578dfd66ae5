package dev.tidemark.internal.export.plan;

import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.CursorTracker;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Tracker;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.state.Coverage;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where an operation picks up. It is stored in the plan.
 *
 * @param suggested as in {@link Inquiry}, like the four that follow
 * @param origin that of the coverage, unless this operation compares more
 * @param nextWatermark the one that a publish stores
 * @param byCursor the source's own tracker takes no part
 */
public record Start(
        Inquiry.Reach reach,
        Scan suggested,
        @Nullable Long watermark,
        long lookback,
        @Nullable Long since,
        @Nullable Long origin,
        @Nullable Long nextWatermark,
        Coverage coverage,
        boolean byCursor) {

    public Tracker tracker(Source source) {
        return byCursor ? new CursorTracker() : source.tracker();
    }

    public Inquiry inquiry(Export export, Baseline baseline, RunOptions options) {
        return new Inquiry(
                export,
                reach,
                baseline.checkpoint().position(),
                suggested,
                watermark,
                lookback,
                since,
                origin,
                options.scheduled(),
                baseline.now());
    }

    Start suggesting(Scan scan) {
        return new Start(reach, scan, watermark, lookback, since, origin, nextWatermark, coverage, byCursor);
    }

    /** Whether what the tracker finds holds for later runs too. */
    public boolean savesPosition() {
        return suggested.until() == null && reach != Inquiry.Reach.COUNTS && Objects.equals(origin, coverage.origin());
    }
}
