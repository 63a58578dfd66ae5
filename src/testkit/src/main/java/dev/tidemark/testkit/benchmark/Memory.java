package dev.tidemark.testkit.benchmark;

import com.google.common.base.Preconditions;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.Project;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** Whole runs with default settings, as documents grow in number and in size. */
final class Memory {
    private static final int BIGQUERY_MEGABYTES = 512;
    private static final int DUCKDB_MEGABYTES = 1_000;
    private static final int MORE = 10;
    private static final int SMALL_PER_LARGE = 500;

    private interface Sinks {
        Sink empty() throws IOException;
    }

    private final Rig rig;

    Memory(Rig rig) {
        this.rig = rig;
    }

    void intoBigQuery() throws IOException {
        try (FirestoreServer server = FirestoreServer.start(0)) {
            Measurement few = rig.inTurn(small(server, 1, Memory::bigQuery)).get(0);
            Measurement many = rig.once(small(server, MORE, Memory::bigQuery));
            Report.atMost("peak MB", Math.max(few.megabytes(), many.megabytes()), BIGQUERY_MEGABYTES);
            Report.near("peak MB, ten times the documents", many.megabytes(), few.megabytes(), 15);
            Report.atMost("time for ten times the documents, as a factor", many.seconds() / few.seconds(), 11);
        }
    }

    void intoDuckDb() throws IOException {
        try (FirestoreServer server = FirestoreServer.start(0)) {
            Measurement few = rig.inTurn(small(server, 1, this::duckDb)).get(0);
            Origin origin = Origin.in(server, new Dataset(MORE * rig.documents(), false));
            Export export = new Export(rig, origin, duckDb());
            Measurement many =
                    rig.once(new Contender("Firestore, " + origin.dataset().name(), export::runUnchecked));
            Report.atMost("peak MB", Math.max(few.megabytes(), many.megabytes()), DUCKDB_MEGABYTES);
            withNothingNew(export, server.project(Origin.PROJECT));
            // Once will do for so large a table, as the runs after the first published nothing.
            export.check();
        }
    }

    void withLargeDocuments() throws IOException {
        Dataset dataset = new Dataset(rig.documents() / SMALL_PER_LARGE, true);
        try (FirestoreServer server = FirestoreServer.start(0)) {
            Origin origin = Origin.in(server, dataset);
            intoBoth("Firestore", origin);
            inFirebaseLayout(origin);
        }
        try (ElasticsearchServer server = ElasticsearchServer.startForBenchmarks()) {
            intoBoth("Elasticsearch", Origin.in(server, dataset));
        }
    }

    private void intoBoth(String source, Origin origin) throws IOException {
        Measurement bigQuery = rig.inTurn(contender(source + " to BigQuery, ", origin, Memory::bigQuery))
                .get(0);
        Report.atMost("peak MB", bigQuery.megabytes(), BIGQUERY_MEGABYTES);
        Measurement duckDb = rig.inTurn(contender(source + " to DuckDB, ", origin, this::duckDb))
                .get(0);
        Report.atMost("peak MB", duckDb.megabytes(), DUCKDB_MEGABYTES);
    }

    /** Its rows are JSON text, which has no checksum here, so only their number is checked. */
    private void inFirebaseLayout(Origin origin) throws IOException {
        Sink sink = duckDb();
        Map<Object, Object> destination =
                new HashMap<>((Map<?, ?>) sink.settings().get("destination"));
        destination.putAll(Map.of("layout", "firebase", "table", "orders_raw_changelog"));
        Export export = new Export(rig, origin, sink, Map.of("destination", destination));
        Measurement run = rig.once(new Contender("the same in the Firebase layout", export::runUnchecked));
        Preconditions.checkState(
                Export.result(run).required("published").asLong()
                        == origin.dataset().count(),
                "Rows are missing");
        Report.atMost("peak MB", run.megabytes(), DUCKDB_MEGABYTES);
    }

    private void withNothingNew(Export export, Project project) throws IOException {
        LongSummaryStatistics reads = new LongSummaryStatistics();
        rig.inTurn(new Contender("a run with nothing new, on that table", () -> {
            long before = project.billedReads();
            Measurement run = export.runUnchecked();
            Preconditions.checkState(
                    Export.result(run).required("published").asLong() == 0, "A run published old rows again");
            reads.accept(project.billedReads() - before);
            return run;
        }));
        Report.line("  Counts and the audit were billed %,d to %,d reads a run.", reads.getMin(), reads.getMax());
    }

    private Contender small(FirestoreServer server, int factor, Sinks sinks) {
        return contender("Firestore, ", Origin.in(server, new Dataset(factor * rig.documents(), false)), sinks);
    }

    private Contender contender(String prefix, Origin origin, Sinks sinks) {
        return new Contender(prefix + origin.dataset().name(), () -> new Export(rig, origin, sinks.empty()).run());
    }

    private static Sink bigQuery() {
        return new Sink.BigQuery(Duration.ZERO);
    }

    private Sink duckDb() throws IOException {
        return new Sink.DuckDb(rig);
    }
}
