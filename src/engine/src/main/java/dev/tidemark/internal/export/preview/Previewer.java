package dev.tidemark.internal.export.preview;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.math.IntMath;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.export.convert.Conversion;
import dev.tidemark.internal.export.load.SchemaResolver;
import dev.tidemark.internal.export.plan.Estimates;
import dev.tidemark.internal.export.plan.Goal;
import dev.tidemark.internal.export.plan.Plan;
import dev.tidemark.internal.export.plan.Planner;
import dev.tidemark.internal.export.plan.Sampler;
import dev.tidemark.internal.export.plan.WholeSource;
import dev.tidemark.internal.export.stage.WorkArea;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.source.Ruler;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.view.ViewKeeper;
import java.io.ByteArrayOutputStream;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Shows the plan that a run would follow now. */
public final class Previewer {
    private static final int BUCKETS = 48;
    private static final int BUCKETS_OF_RUN = 24;
    private static final int SAMPLES_SHOWN = 50;

    /** Enough for fill rates within three points, and a fraction of a cent where reads are billed. */
    private static final int SPREAD_SAMPLE = 300;

    private final ManagedTable table;
    private final Source source;
    private final Conversion conversion;
    private final WorkArea area;
    private final Events events;

    public Previewer(ManagedTable table, Source source, Conversion conversion, WorkArea area, Events events) {
        this.table = table;
        this.source = source;
        this.conversion = conversion;
        this.area = area;
        this.events = events;
    }

    public Preview preview(RunOptions options) {
        Baseline found = table.read();
        Goal goal = new Goal.Copy(options);
        Planner planner = new Planner(table, source, conversion, events);
        Optional<Plan> staged =
                area.unfinished(found, planner.settings(), options).map(WorkArea.Unfinished::plan);
        Planner.Draft draft = staged.map(plan -> new Planner.Draft(
                        plan,
                        new Sampler(source, conversion, plan.scan(), plan.operation(), found.now())
                                .thorough()
                                .rows()))
                .orElseGet(() -> planner.plan(
                        RunIds.next(),
                        found,
                        // A preview removes nothing, and shows what there is to confirm.
                        new Goal.Copy(goal.options().withConfirmed(true)),
                        Planner.Sampling.THOROUGH));
        Plan plan = draft.plan();
        Baseline baseline = plan.meantFor(found);
        plan.warnings().forEach(events::warn);

        Schema schema = new SchemaResolver(table, conversion, baseline, plan.blueprint()).resolve(draft.sample());
        Encoder encoder = conversion.finalEncoder(schema, plan.scan().cursor());
        // What has changed says nothing of how well a field is filled, and may be nothing at all.
        boolean quiet = draft.sample().isEmpty() && plan.hadRows();
        Sampler.Sample spread = quiet || (plan.hadRows() && !plan.scan().whole())
                ? new WholeSource(table, source, conversion, baseline).sample(SPREAD_SAMPLE)
                : null;
        List<Row> profiled = spread == null ? draft.sample() : spread.rows();
        // The run stages none of a quiet source's documents, so they earn no warning.
        List<Row> shown = quiet ? profiled : draft.sample();
        List<Preview.Sample> samples = samples(shown, encoder);
        if (!quiet) {
            encoder.findings().sampleWarnings().forEach(events::warn);
        }
        List<Preview.Column> columns = new ColumnProfile(
                        schema, profiled, table.layout().required())
                .alsoSeeing(
                        shown,
                        spread == null ? plan.documents() : spread.survey().documents())
                .describe(baseline.columns(), encoder.findings());
        foreseeViews(plan, baseline, schema);
        List<Preview.Bucket> timeline = timeline(baseline, plan.scan());
        Estimates estimates = new Estimates(table, source);
        Preview.Checking checking = estimates.checking(plan, baseline, options);
        return new Preview(
                table.export().name(),
                plan.scan().whole() && plan.scan().from() == null,
                staged.isPresent(),
                plan.at(plan.start().watermark()),
                plan.at(plan.scan().from()),
                plan.at(plan.start().nextWatermark()),
                plan.documents(),
                plan.bytes(),
                plan.untracked(),
                plan.describeBatches(),
                columns,
                timeline,
                samples,
                profiled.size(),
                estimates.of(plan, baseline, goal),
                source.billedReads(),
                null,
                null,
                checking,
                events.warningDetails());
    }

    private void foreseeViews(Plan plan, Baseline baseline, Schema schema) {
        Cursor cursor = plan.scan().cursor();
        Target present = table.target(baseline.table(), cursor);
        Target planned = new Target(
                present.dialect(),
                present.name(),
                present.cursorType(),
                Column.union(present.columns(), table.layout().columns(schema, cursor)),
                present.filter());
        new ViewKeeper(table, events)
                .foresee(table.rows(planned, plan.export().adoption(), schema), schema, present.columns());
    }

    private List<Preview.Bucket> timeline(Baseline baseline, Scan scan) {
        Cursor cursor = scan.cursor();
        return cursor == null
                ? List.of()
                : source.timeline(cursor, baseline.cap(cursor), ruler(cursor, scan.from())).stream()
                        .map(bucket -> new Preview.Bucket(
                                cursor.watermark(bucket.from()), cursor.watermark(bucket.until()), bucket.documents()))
                        .toList();
    }

    private static Ruler ruler(Cursor cursor, @Nullable Long start) {
        IntFunction<Ruler> ruler = cursor.kind().isTime() ? Ruler::ofTimes : Ruler::even;
        return start == null
                ? ruler.apply(BUCKETS)
                : ruler.apply(BUCKETS).finerFrom(start, ruler.apply(BUCKETS_OF_RUN));
    }

    /** Every row is encoded, so that the encoder's findings cover the whole sample. */
    private List<Preview.Sample> samples(List<Row> rows, Encoder encoder) {
        List<Preview.Sample> samples = new ArrayList<>();
        int step = Math.max(1, IntMath.divide(rows.size(), SAMPLES_SHOWN, RoundingMode.UP));
        for (int i = 0; i < rows.size(); i++) {
            ByteArrayOutputStream line = requireNonNull(encoder.encode(rows.get(i)));
            if (i % step == 0) {
                samples.add(sample(rows.get(i), line));
            }
        }
        return samples;
    }

    private Preview.Sample sample(Row row, ByteArrayOutputStream line) {
        Map<String, Value> cells =
                new LinkedHashMap<>(((Value.Struct) JsonValues.parse(line.toString(UTF_8))).fields());
        cells.keySet().removeIf(column -> !table.layout().takes(column));
        Value document = table.layout().document(row);
        return new Preview.Sample(row.key(), JsonValues.text(document), JsonValues.json(new Value.Struct(cells)));
    }
}
