package dev.tidemark.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.math.IntMath;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.Schema;
import java.io.ByteArrayOutputStream;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows the plan that a run would follow now. */
public final class Previewer {
    private static final int BUCKETS = 48;
    private static final int SAMPLES_SHOWN = 50;

    private final Session session;

    public Previewer(Session session) {
        this.session = session;
    }

    public Preview preview(RunOptions options) {
        Baseline found = Baseline.read(session);
        Optional<Plan> staged = new WorkArea(session).unfinished(found, options).map(WorkArea.Unfinished::plan);
        Planner.Draft draft = staged.map(plan -> new Planner.Draft(
                        plan,
                        Planner.rows(
                                session,
                                plan.purpose(),
                                plan.scan(),
                                session.source().survey(plan.scan(), Planner.SAMPLE, found.now()),
                                plan.operation())))
                .orElseGet(() -> new Planner(session, found, Purpose.RUN, options).plan(true));
        Plan plan = draft.plan();
        Baseline baseline = plan.meantFor(found);
        plan.warnings().forEach(session.events()::warn);
        Schema schema = settle(baseline, draft);

        Encoder encoder = session.encoder(schema, plan.scan().cursor(), null);
        List<Preview.Sample> samples = new ArrayList<>();
        int step = Math.max(1, IntMath.divide(draft.sample().size(), SAMPLES_SHOWN, RoundingMode.UP));
        for (int i = 0; i < draft.sample().size(); i++) {
            Row row = draft.sample().get(i);
            ByteArrayOutputStream line = requireNonNull(encoder.encode(row));
            if (i % step == 0) {
                samples.add(sample(row, line));
            }
        }
        encoder.findings().warnings().forEach(warning -> session.events().warn("In the sample, " + warning));
        List<Preview.Column> columns = new ColumnProfile(
                        schema, draft.sample(), session.export().firebase() == null ? Set.of() : Changelog.REQUIRED)
                .describe(baseline.columns(), encoder.findings());
        List<Preview.Bucket> timeline = timeline(baseline, plan.scan().cursor());
        return new Preview(
                session.export().name(),
                plan.scan().from() == null,
                staged.isPresent(),
                plan.at(plan.watermark()),
                plan.at(plan.scan().from()),
                plan.at(plan.nextWatermark()),
                plan.documents(),
                plan.bytes(),
                plan.untracked(),
                plan.describeBatches(),
                columns,
                timeline,
                samples,
                Prices.estimate(session, baseline, plan),
                session.source().billedReads(),
                null,
                null,
                session.events().warnings());
    }

    /** As the run would, if the sample were all that it read. */
    private Schema settle(Baseline baseline, Planner.Draft draft) {
        Plan plan = draft.plan();
        Encoder frozen = session.encoder(
                plan.schema(),
                plan.scan().cursor(),
                SchemaResolver.growth(session, baseline, plan.foreignColumns())::mayAdd);
        draft.sample().forEach(frozen::encode);
        return new SchemaResolver(session, baseline, plan).settle(plan.schema(), frozen.findings());
    }

    private List<Preview.Bucket> timeline(Baseline baseline, @Nullable Cursor cursor) {
        return cursor == null
                ? List.of()
                : session.source().timeline(cursor, baseline.cap(cursor), BUCKETS).stream()
                        .map(bucket -> new Preview.Bucket(
                                cursor.watermark(bucket.from()), cursor.watermark(bucket.until()), bucket.documents()))
                        .toList();
    }

    private Preview.Sample sample(Row row, ByteArrayOutputStream line) {
        Map<String, Value> cells =
                new LinkedHashMap<>(((Value.Struct) JsonValues.parse(line.toString(UTF_8))).fields());
        boolean changelog = session.export().firebase() != null;
        cells.keySet().removeIf(changelog ? OwnColumns::contains : OwnColumns.ORDER::equals);
        Value document = changelog ? FieldPath.of(Changelog.DATA).find(row.fields()) : row.fields();
        return new Preview.Sample(row.key(), JsonValues.text(document), JsonValues.json(new Value.Struct(cells)));
    }
}
