package dev.tidemark.internal.export.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.export.convert.Conversion;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.Shape;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.internal.spi.warehouse.TableOptions;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.Blueprint;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableDocuments;
import dev.tidemark.internal.table.TableKeeper;
import dev.tidemark.internal.table.TableOptionRules;
import dev.tidemark.internal.table.TableRules;
import dev.tidemark.internal.table.sql.Adoption;
import dev.tidemark.internal.table.state.Fingerprint;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the plan that an operation follows and a preview shows. It writes nothing. */
public final class Planner {
    private static final int WORTH_A_READER = 25_000;
    private static final int MOST_BATCHES = 5_000;

    /** How many documents are looked at. */
    public enum Sampling {
        SPARING,
        THOROUGH
    }

    /** A plan with the rows that it was made from. */
    public record Draft(Plan plan, List<Row> sample) {}

    private final ManagedTable table;
    private final Export export;
    private final Source source;
    private final Conversion conversion;
    private final Events events;

    public Planner(ManagedTable table, Source source, Conversion conversion, Events events) {
        this.table = table;
        this.export = table.export();
        this.source = source;
        this.conversion = conversion;
        this.events = events;
    }

    public PlanSettings settings() {
        return new PlanSettings(export, conversion.masker().keyMark());
    }

    public Draft plan(String id, Baseline found, Goal goal, Sampling sampling) {
        RunOptions options = goal.options();
        Baseline baseline = options.reload() ? found.withoutTable() : found;
        goal.require(table, baseline);
        MigrationPlanner migration = new MigrationPlanner(table, source, conversion, found);
        if (options.reload()) {
            migration.reloadWarning().ifPresent(removals -> {
                // Without a table to move aside, a reload is a first run and touches no backup.
                if (found.table() != null && !options.confirmed()) {
                    throw CommonCode.NOT_CONFIRMED
                            .needsFix(
                                    "The reload was not confirmed, so nothing was changed. " + removals.message(),
                                    "Confirm the reload. To keep those values, copy the table to a name of your own first.")
                            .offering(Remedy.CONFIRM);
                }
                events.warn(removals);
            });
        } else {
            migration.requireNoNeed();
        }
        Starter.Found begun = new Starter(table, source, conversion.masker().keyMark(), events).find(baseline, goal);
        Start start = begun.start().suggesting(goal.suggest(begun.start().suggested(), export, source.traits()));
        Adoption adoption = begun.fingerprint().adoption();
        Scan scan = scan(start, baseline, adoption, options);

        boolean foreign = table.layout().isForeign(baseline, adoption);
        Blueprint known = new Blueprint(
                scan.cursor(), goal.stagesFields() ? table.knownColumns(baseline) : Schema.EMPTY, foreign);
        Sampler sampler = new Sampler(
                source,
                conversion,
                scan,
                Plan.operation(baseline.hasRows(), foreign && adoption == null),
                baseline.now());
        boolean reads = !begun.blank() && start.reach() != Inquiry.Reach.COUNTS;
        Sampler.Sample sample;
        if (!reads) {
            sample = Sampler.Sample.NONE;
        } else if (!goal.stagesFields()) {
            sample = sampler.ofKeys();
        } else {
            sample = sampling == Sampling.THOROUGH ? sampler.thorough() : sampler.sparing(known, baseline.columns());
        }
        Survey survey = sample.survey();
        survey.warnings().forEach(events::warn);
        Schema schema = known.schema();
        if (goal.stagesFields()) {
            new SampleWarnings(export, conversion.masker(), baseline, events).of(scan, sample);
            schema = sample.rows().isEmpty() ? schema : schema(known, sample.rows(), baseline, adoption);
        }
        long bytes = Math.round(averageSize(schema, scan.cursor(), sample.rows()) * (double) survey.documents());

        List<Batch> batches = !reads
                ? List.of()
                : new BatchSeal(export, conversion.masker(), events)
                        .split(batchCount(survey.documents(), bytes), count -> source.split(scan, survey, count));

        return new Draft(
                new Plan(
                        Plan.FORMAT,
                        id,
                        found.state().runId(),
                        settings().digest(),
                        found.now(),
                        begun.fingerprint(),
                        start,
                        scan,
                        options.since().orElse(null),
                        options.until().orElse(null),
                        baseline.hasRows(),
                        foreign,
                        found.filledBy() == null ? null : found.state().position(),
                        options.reload() && found.table() != null
                                ? table.name().table() + "_backup_" + RunIds.stamp(found.now())
                                : null,
                        survey.documents(),
                        bytes,
                        survey.untracked(),
                        batches,
                        schema,
                        events.warningDetails()),
                sample.rows());
    }

    /** What a reload would remove from backups, if anything. */
    public Optional<Warning> reloadWarning() {
        return new MigrationPlanner(table, source, conversion, table.read()).reloadWarning();
    }

    /** While a run read under new masks, a follower with the old ones may have stored the first value that they cover. */
    public void recheckMasks(Plan plan, Baseline found) {
        Fingerprint filledBy = found.filledBy();
        if (filledBy != null
                && found.state().following() != null
                && !filledBy.masking().equals(plan.export().masking())) {
            new MigrationPlanner(table, source, conversion, table.read()).requireNoNeed();
        }
    }

    /** Absence is proved by the source's clock where it has one, since a batch that finds nothing has no read time. */
    private Scan scan(Start start, Baseline baseline, @Nullable Adoption adoption, RunOptions options) {
        Cursor cursor = start.suggested().cursor();
        Scan scan = start.tracker(source)
                .scan(
                        start.inquiry(export, baseline, options),
                        new TableDocuments(
                                table, baseline, cursor, adoption, start.origin(), conversion.rowMaker(cursor)));
        return scan.provesAbsence() && scan.asOf() == null
                ? source.changes().map(feed -> scan.asOf(feed.now())).orElse(scan)
                : scan;
    }

    private Schema schema(Blueprint known, List<Row> sample, Baseline baseline, @Nullable Adoption adoption) {
        Schema schema =
                conversion.growth(baseline.columns(), known.foreignColumns()).propose(known.schema(), Shape.of(sample));
        Cursor cursor = known.cursor();
        if (adoption != null
                && cursor != null
                && cursor.kind().isTime()
                && adoption.cursor() != null
                && adoption.cursor().type() == ColumnType.INT64) {
            schema = schema.withTimeUnit(cursor.field(), adoption.unit());
        }
        if (baseline.table() == null) {
            TableOptions layout = TableOptionRules.of(export);
            schema = schema.decidedFor(layout.cluster());
            if (layout.partition() != null) {
                schema = schema.decidedFor(List.of(layout.partition().column()));
            }
            new TableKeeper(table, known, events).objection(schema).ifPresent(objection -> {
                throw objection;
            });
        }
        TableRules.refuseUnfilled(table.name(), baseline.columns(), schema);
        return schema;
    }

    private double averageSize(Schema schema, @Nullable Cursor cursor, List<Row> sample) {
        Encoder encoder = conversion.finalEncoder(schema, cursor);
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
            events.warn(PlanCode.FEWER_BATCHES.warning("The batch limits would give " + Words.count(byLimits, "part")
                    + ". A run has at most " + Words.count(MOST_BATCHES, "larger one") + "."));
        }
        return (int) Math.min(
                MOST_BATCHES, Math.max(Math.max(1, byLimits), Math.min(export.readers(), documents / WORTH_A_READER)));
    }
}
