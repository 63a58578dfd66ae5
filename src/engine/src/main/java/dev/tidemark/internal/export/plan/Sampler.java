package dev.tidemark.internal.export.plan;

import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.export.convert.Conversion;
import dev.tidemark.internal.export.convert.Rewriter;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.RowMaker;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.internal.support.MemoryBudget;
import dev.tidemark.internal.table.Blueprint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Takes a first look at a scan, and turns what it saw into the rows that a batch would stage. */
public final class Sampler {
    private static final int SAMPLE = 1_000;

    /** Firestore bills a sample like any read, so a few changes to a known schema get only a glance. */
    private static final int GLANCE = 20;

    private static final int WORTH_A_SAMPLE = 10 * SAMPLE;

    /** A full sample is taken at several places, and held whole. */
    private static final int READERS_OF_A_SAMPLE = 4;

    public record Sample(Survey survey, List<Row> rows) {
        static final Sample NONE = new Sample(new Survey(0, 0, List.of(), List.of()), List.of());
    }

    private final Source source;
    private final Conversion conversion;
    private final Scan scan;
    private final Changelog.Operation operation;
    private final Instant now;

    public Sampler(Source source, Conversion conversion, Scan scan, Changelog.Operation operation, Instant now) {
        this.source = source;
        this.conversion = conversion;
        this.scan = scan;
        this.operation = operation;
        this.now = now;
    }

    public Sample thorough() {
        return take(SAMPLE);
    }

    /** As little as it takes to see whether the documents fit the table's columns. */
    Sample sparing(Blueprint known, List<Column> table) {
        if (known.schema().fields().isEmpty()) {
            return thorough();
        }
        Sample glance = take(GLANCE);
        Encoder encoder = conversion.frozenEncoder(known, table);
        boolean nothingNew = glance.rows.stream().allMatch(row -> encoder.encode(row) != null);
        long documents = glance.survey.documents();
        return documents <= glance.survey.sample().size() || (nothingNew && documents < WORTH_A_SAMPLE)
                ? glance
                : thorough();
    }

    Sample ofKeys() {
        Survey survey = survey(GLANCE);
        RowMaker maker = conversion.rowMaker(scan.cursor());
        return new Sample(
                survey,
                survey.sample().stream()
                        .map(document -> maker.row(document, 0).withoutFields())
                        .filter(row -> scan.holds(row.cursor()))
                        .toList());
    }

    Sample take(int size) {
        Survey survey = survey(size);
        RowMaker maker = conversion.rowMaker(scan.cursor());
        List<Row> rows = new ArrayList<>();
        Rewriter rewriter = conversion.rewriter(maker, rows::add);
        for (Document document : survey.sample()) {
            Row row = maker.row(document, 0);
            if (scan.holds(row.cursor())) {
                rewriter.add(document, row, operation);
            }
        }
        rewriter.finish();
        return new Sample(survey, rows);
    }

    private Survey survey(int size) {
        return MemoryBudget.OF_PROCESS.readingBriefly(
                size > GLANCE ? READERS_OF_A_SAMPLE : 1, () -> source.survey(scan, size, now));
    }
}
