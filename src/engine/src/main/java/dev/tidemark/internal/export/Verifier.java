package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.table.Comparison;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares source and table key by key. The keys are staged like any rows, so the warehouse does the work. */
public final class Verifier {
    private static final int KEYS_LISTED = 100;

    private record Count(long keys, long pending) {}

    private final Session session;
    private final Warehouse warehouse;

    public Verifier(Session session) {
        this.session = session;
        this.warehouse = session.warehouse();
    }

    public VerifySummary verify() {
        return compare(Purpose.VERIFY, false);
    }

    /** Stages whole documents, since Firestore bills a key like a document, and publishes those that differ. */
    public VerifySummary repair(boolean allowDeletes) {
        return compare(Purpose.REPAIR, allowDeletes);
    }

    private VerifySummary compare(Purpose purpose, boolean allowDeletes) {
        session.events().stage(RunEvent.Stage.PLANNING);
        Baseline found = Baseline.read(session);
        TableInfo table = found.table();
        // The extension's table can be compared before Tidemark has written to it.
        if (table == null
                || (session.export().firebase() == null
                        && Column.find(table.columns(), OwnColumns.VERSION).isEmpty())) {
            throw TidemarkException.needsFix(
                    "No run has published to " + warehouse.target() + " yet, so there is nothing to compare.",
                    "Run the export first.");
        }
        Plan plan = new Planner(session, found, purpose, RunOptions.DEFAULT)
                .plan(false)
                .plan();
        Pipeline pipeline = new Pipeline(session, found, plan);
        pipeline.announce(false);
        if (found.state().runId().isEmpty()) {
            warehouse.prepare();
        }
        try {
            Loaded loaded = pipeline.load();
            session.events().stage(RunEvent.Stage.COMPARING);
            Publisher publisher = new Publisher(session, plan);
            Comparison comparison =
                    publisher.comparison(table, loaded, plan.scan().provesAbsence());
            Map<VerifySummary.Kind, Count> counts = new EnumMap<>(VerifySummary.Kind.class);
            List<VerifySummary.Difference> differences = differences(comparison, plan, counts);
            long missing = keys(counts, VerifySummary.Kind.MISSING);
            long stale = keys(counts, VerifySummary.Kind.STALE);
            long deleted = keys(counts, VerifySummary.Kind.DELETED);
            if (deleted > 0 && !session.appliesDeletes()) {
                session.events()
                        .warn(
                                "The export ignores deletes, so keys that are gone from the source stay in the table. Set deletes: apply to record them.");
            }
            boolean differs = missing + stale + (session.appliesDeletes() ? deleted : 0) > 0;
            long repaired = 0;
            if (differs && purpose == Purpose.REPAIR) {
                repaired = publisher.publish(loaded, allowDeletes).published();
                publisher.followUp();
                Run.clean(session, plan);
            }
            long pending = counts.values().stream().mapToLong(Count::pending).sum();
            return new VerifySummary(
                    session.export().name(),
                    loaded.rows(),
                    missing,
                    stale,
                    deleted,
                    pending,
                    repaired,
                    differences,
                    !differs || purpose == Purpose.REPAIR,
                    session.events().warnings());
        } finally {
            remove(plan);
        }
    }

    /** One query, so that the table is billed once: the first keys of each kind, each with its kind's counts. */
    private List<VerifySummary.Difference> differences(
            Comparison comparison, Plan plan, Map<VerifySummary.Kind, Count> counts) {
        Long watermark = plan.watermark();
        String pending = "c.kind != 'deleted'"
                + (watermark == null
                        ? ""
                        : " AND c._cursor >= " + comparison.target().position(watermark));
        String sql = """
                SELECT c.kind, c._key, COUNT(*) OVER (PARTITION BY c.kind) AS total,
                  COUNT(CASE WHEN %s THEN 1 END) OVER (PARTITION BY c.kind) AS pending
                FROM (%s) AS c WHERE TRUE
                QUALIFY ROW_NUMBER() OVER (PARTITION BY c.kind ORDER BY c._key) <= %s
                ORDER BY 1 DESC, 2""".formatted(pending, comparison.changes(), Integer.toString(KEYS_LISTED));
        List<VerifySummary.Difference> differences = new ArrayList<>();
        for (List<@Nullable Object> row : warehouse.query(sql, 3 * KEYS_LISTED).values()) {
            VerifySummary.Kind kind =
                    VerifySummary.Kind.valueOf(String.valueOf(row.get(0)).toUpperCase(Locale.ROOT));
            differences.add(new VerifySummary.Difference(kind, String.valueOf(row.get(1))));
            counts.put(kind, new Count((Long) requireNonNull(row.get(2)), (Long) requireNonNull(row.get(3))));
        }
        differences.sort(Comparator.comparing(VerifySummary.Difference::kind));
        return differences;
    }

    private static long keys(Map<VerifySummary.Kind, Count> counts, VerifySummary.Kind kind) {
        return counts.getOrDefault(kind, new Count(0, 0)).keys();
    }

    private void remove(Plan plan) {
        try {
            new WorkArea(session).folder(plan).remove();
        } catch (TidemarkException e) {
            session.events().warn("Staged files were left for a later run to remove. " + e.problem());
        }
    }
}
