package dev.tidemark.internal.export.plan;

import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.schema.Masker;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Baseline;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Tells the user what a sample shows to be amiss. */
record SampleWarnings(Export export, Masker masker, Baseline baseline, Events events) {
    private static final int VECTOR = 2_048;
    private static final int COPIES = 3;
    private static final int BASE_BYTES = 500_000_000;

    void of(Scan scan, Sampler.Sample sample) {
        Survey survey = sample.survey();
        if (baseline.filledBy() == null) {
            masker.idleRules(survey.sample(), sample.rows()).forEach(events::warn);
        }
        Cursor cursor = scan.cursor();
        if (cursor == null || export.destination().mode() == Destination.Mode.REPLACE) {
            return;
        }
        if (survey.untracked() > 0 && survey.untracked() >= survey.documents() && !baseline.hasRows()) {
            throw CursorChoice.unusable(cursor.field(), survey.sample());
        } else if (survey.untracked() > 0) {
            events.warn(PlanCode.CURSOR_MISSING.warning(Words.count(survey.untracked(), "document")
                    + " cannot be tracked by the cursor, for want of a usable " + cursor.field()
                    + ". They are exported with an empty _cursor."));
        }
        if (sample.rows().stream()
                .anyMatch(row ->
                        row.cursor() != null && row.cursor() - TimeUnit.MINUTES.toMicros(1) > baseline.cap(cursor))) {
            events.warn(PlanCode.CURSOR_IN_FUTURE.warning("Some documents have a " + cursor.field()
                    + " in the future. They are exported, and do not move the watermark."));
        }
    }

    /** DuckDB holds a fixed number of rows at once, in several copies, and no setting changes that. */
    static Optional<String> embeddedMemory(long documents, long bytes) {
        double rows = (double) bytes / (double) Math.max(VECTOR, documents) * VECTOR;
        double held = BASE_BYTES + COPIES * rows;
        return held <= 1e9
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "With documents this large, DuckDB needs about %.0f GB of memory. To need less, leave out"
                                + " large fields with fields.exclude, or export to BigQuery.",
                        Math.ceil(held / 1e9)));
    }
}
