package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.RowMaker;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.Shape;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.ChangeFeed;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Adoption;
import dev.tidemark.internal.table.Fingerprint;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the plan that a run follows and a preview shows. It writes nothing. */
public final class Planner {
    static final int SAMPLE = 1_000;

    /** Firestore bills a sample like any read, so a small window into a known schema gets only a glance. */
    private static final int GLANCE = 20;

    private static final int WORTH_A_SAMPLE = 10 * SAMPLE;
    private static final int WORTH_A_READER = 25_000;
    private static final int MOST_BATCHES = 5_000;
    private static final int DUCKDB_VECTOR = 2_048;
    private static final int DUCKDB_COPIES = 3;
    private static final int DUCKDB_BASE_BYTES = 500_000_000;

    /** A plan with the rows that it was made from. */
    public record Draft(Plan plan, List<Row> sample) {}

    private final Session session;
    private final Export export;
    private final Baseline baseline;
    private final Purpose purpose;
    private final RunOptions options;
    private final @Nullable Instant followed;
    private final @Nullable String backup;

    public Planner(Session session, Baseline found, Purpose purpose, RunOptions options) {
        this.session = session;
        this.export = session.export();
        this.baseline = options.reload() ? found.withoutTable() : found;
        this.purpose = purpose;
        this.options = options;
        this.followed = found.filledBy() == null ? null : found.state().position();
        this.backup = options.reload() && found.table() != null
                ? export.destination().table() + "_backup_" + Session.stamp(found.now())
                : null;
    }

    /** @param thorough take the full sample even where the run could do without */
    public Draft plan(boolean thorough) {
        Start start = Start.of(session, baseline, purpose, options);
        Cursor cursor = start.cursor();
        Scan scan = scan(start);
        boolean foreign = export.firebase() != null
                ? baseline.hasRows() && baseline.filledBy() == null
                : baseline.table() != null
                        && (start.adoption() != null || !TableRules.hasOwnColumns(baseline.columns()));
        Schema known = purpose == Purpose.VERIFY ? Schema.EMPTY : baseline.knownColumns(session);
        Changelog.Operation operation = Plan.operation(baseline.hasRows(), foreign && start.adoption() == null);
        Survey survey =
                start.idle() ? new Survey(0, 0, List.of(), List.of()) : survey(scan, known, operation, thorough);
        List<Row> sample = rows(session, purpose, scan, survey, operation);
        warn(scan, survey, sample);
        Schema schema = purpose == Purpose.VERIFY || sample.isEmpty() ? known : schema(known, sample, start, foreign);
        long bytes = Math.round(averageSize(schema, cursor, sample) * (double) survey.documents());
        if (export.destination().isEmbedded()) {
            duckDbMemory(survey.documents(), bytes).ifPresent(session.events()::warn);
        }
        List<Batch> batches = start.idle()
                ? List.of()
                : new BatchSeal(session)
                        .split(
                                batchCount(survey.documents(), bytes),
                                count -> session.source().split(scan, survey, count));
        Fingerprint fingerprint = Fingerprint.of(
                export, session.masker().keyMark(), cursor == null ? null : cursor.kind(), start.adoption());
        CursorRange window = start.window();
        return new Draft(
                new Plan(
                        Plan.FORMAT,
                        session.id(),
                        purpose,
                        baseline.state().runId(),
                        Plan.settingsOf(session),
                        baseline.now(),
                        scan.provesAbsence()
                                ? session.source()
                                        .changes()
                                        .map(ChangeFeed::now)
                                        .orElse(null)
                                : null,
                        fingerprint,
                        scan,
                        options.since().orElse(null),
                        window.watermark(),
                        window.next(),
                        baseline.hasRows(),
                        foreign,
                        followed,
                        backup,
                        survey.documents(),
                        bytes,
                        survey.untracked(),
                        batches,
                        schema,
                        session.events().warnings()),
                sample);
    }

    /** The sample as a batch would stage it. */
    static List<Row> rows(Session session, Purpose purpose, Scan scan, Survey survey, Changelog.Operation operation) {
        RowMaker maker = session.rowMaker(scan.cursor());
        List<Row> rows = new ArrayList<>();
        Rewriter rewriter = new Rewriter(session, maker, rows::add);
        for (Document document : survey.sample()) {
            Row row = maker.row(document, 0);
            if (scan.holds(row.cursor()) && purpose == Purpose.VERIFY) {
                rows.add(row.withoutFields());
            } else if (scan.holds(row.cursor())) {
                rewriter.add(document, row, operation);
            }
        }
        rewriter.finish();
        return rows;
    }

    /** DuckDB holds a fixed number of rows at once, in several copies, and no setting changes that. */
    static Optional<String> duckDbMemory(long documents, long bytes) {
        double rows = (double) bytes / (double) Math.max(DUCKDB_VECTOR, documents) * DUCKDB_VECTOR;
        double held = DUCKDB_BASE_BYTES + DUCKDB_COPIES * rows;
        return held <= 1e9
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "With documents this large, DuckDB needs about %.0f GB of memory. To need less, leave out"
                                + " large fields with fields.exclude, or export to BigQuery.",
                        Math.ceil(held / 1e9)));
    }

    private Scan scan(Start start) {
        Long from = start.window().from();
        boolean provesAbsence =
                from == null && baseline.hasRows() && (purpose != Purpose.RUN || session.appliesDeletes());
        List<FieldPath> only = null;
        if (purpose == Purpose.VERIFY && session.source().traits().ownVersions()) {
            only = Stream.of(
                            export.key().stream(),
                            Stream.ofNullable(start.cursor()).map(Cursor::field),
                            Stream.ofNullable(export.deleted()).map(Export.DeletedRule::field))
                    .flatMap(paths -> paths)
                    .distinct()
                    .toList();
        }
        return new Scan(start.cursor(), from, provesAbsence, only);
    }

    private Survey survey(Scan scan, Schema known, Changelog.Operation operation, boolean thorough) {
        if (purpose == Purpose.VERIFY || (!thorough && !known.fields().isEmpty())) {
            Survey glance = session.source().survey(scan, GLANCE, baseline.now());
            Encoder encoder = session.encoder(known, scan.cursor(), path -> true);
            boolean nothingNew = rows(session, purpose, scan, glance, operation).stream()
                    .allMatch(row -> encoder.encode(row) != null);
            if (purpose == Purpose.VERIFY
                    || glance.documents() <= glance.sample().size()
                    || (nothingNew && glance.documents() < WORTH_A_SAMPLE)) {
                return glance;
            }
        }
        return session.source().survey(scan, SAMPLE, baseline.now());
    }

    private void warn(Scan scan, Survey survey, List<Row> sample) {
        Events events = session.events();
        Cursor cursor = scan.cursor();
        survey.warnings().forEach(events::warn);
        if (baseline.filledBy() == null && purpose != Purpose.VERIFY) {
            session.masker().idleRules(survey.sample(), sample).forEach(events::warn);
        }
        if (cursor == null || export.destination().mode() == Destination.Mode.REPLACE) {
            return;
        }
        if (survey.untracked() > 0 && survey.untracked() >= survey.documents() && !baseline.hasRows()) {
            throw CursorChoice.unusable(cursor.field(), survey.sample());
        } else if (survey.untracked() > 0) {
            events.warn(Words.count(survey.untracked(), "document") + " cannot be tracked, for want of a usable "
                    + cursor.field() + ". Only a full scan, such as verify --repair, sees edits to them.");
        }
        if (purpose == Purpose.RUN
                && sample.stream()
                        .anyMatch(row -> row.cursor() != null
                                && row.cursor() - TimeUnit.MINUTES.toMicros(1) > baseline.cap(cursor))) {
            events.warn("Some documents have a " + cursor.field()
                    + " in the future. They are exported, and do not move the watermark.");
        }
    }

    private Schema schema(Schema known, List<Row> sample, Start start, boolean foreign) {
        Schema schema = SchemaResolver.growth(session, baseline, foreign).extend(known, Shape.of(sample));
        Adoption adoption = start.adoption();
        Cursor cursor = start.cursor();
        if (adoption != null
                && cursor != null
                && cursor.kind().isTime()
                && adoption.cursor() != null
                && adoption.cursor().type() == ColumnType.INT64) {
            schema = schema.withTimeUnit(cursor.field(), adoption.unit());
        }
        if (baseline.table() == null) {
            TableOptionRules.objection(TableOptionRules.of(export), TableKeeper.columns(export, schema, cursor))
                    .ifPresent(objection -> {
                        throw objection;
                    });
        }
        TableRules.refuseUnfilled(session.warehouse().target(), baseline.columns(), schema);
        return schema;
    }

    private double averageSize(Schema schema, @Nullable Cursor cursor, List<Row> sample) {
        Encoder encoder = session.encoder(schema, cursor, null);
        return sample.stream()
                .mapToInt(row -> requireNonNull(encoder.encode(row)).size())
                .average()
                .orElse(0);
    }

    private int batchCount(long documents, long bytes) {
        long byLimits = Math.max(
                LongMath.divide(documents, export.batch().documents(), RoundingMode.UP),
                LongMath.divide(bytes, export.batch().bytes(), RoundingMode.UP));
        if (byLimits > MOST_BATCHES) {
            session.events()
                    .warn("The batch limits would give " + Words.count(byLimits, "part") + ". A run has at most "
                            + Words.count(MOST_BATCHES, "larger one") + ".");
        }
        return (int) Math.min(
                MOST_BATCHES, Math.max(Math.max(1, byLimits), Math.min(export.readers(), documents / WORTH_A_READER)));
    }
}
