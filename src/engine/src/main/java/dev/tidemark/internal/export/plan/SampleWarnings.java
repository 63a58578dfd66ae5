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
import java.util.concurrent.TimeUnit;

/** Tells the user what a sample shows to be amiss. */
record SampleWarnings(Export export, Masker masker, Baseline baseline, Events events) {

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
}
