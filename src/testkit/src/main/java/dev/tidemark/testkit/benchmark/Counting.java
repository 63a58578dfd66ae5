package dev.tidemark.testkit.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Joiner;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.google.LoggedJob;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/** What Firestore and BigQuery bill for finding deletes and late arrivals by counts, with the audit switched off. */
final class Counting {
    private static final int OF_EACH = 100;

    /** Tidemark quotes data columns, and calls the table t where it reads it. */
    private static final Pattern DATA_COLUMN = Pattern.compile("\\bt\\.(?:\\*|`number`)");

    private final Rig rig;
    private final SplittableRandom random = new SplittableRandom(1);

    Counting(Rig rig) {
        this.rig = rig;
    }

    void measure() throws IOException {
        try (FirestoreServer server = FirestoreServer.start(0)) {
            Project project = server.project(Origin.PROJECT);
            Origin all = Origin.in(server, new Dataset(rig.documents(), false));
            Map<String, Object> source = new HashMap<>(all.source());
            source.put("audit", 0);
            Sink.BigQuery sink = Sink.BigQuery.keepingRows();
            // The stand-in has to hold every row, so they are kept narrow.
            Export export = new Export(
                    rig,
                    new Origin(all.dataset(), all.checksum(), source),
                    sink,
                    Map.of("fields", Map.of("include", List.of("number", "updatedAt"))));
            Set<Integer> late = scattered(Set.of());
            project.leaveOutOrders(Origin.NAME, late);
            rig.once(new Contender("the first run", export::runUnchecked));

            // Every third run also counts by cursor.
            for (int i = 0; i < 3; i++) {
                List<LoggedJob> jobs = run("nothing changed", export, project, sink, 2_500);
                Report.atMost(
                        "loads, and queries of any table",
                        (double) jobs.stream()
                                .filter(job -> job.sql() == null || job.sql().contains(".raw."))
                                .count(),
                        0);
            }

            Set<Integer> deleted = scattered(late);
            project.leaveOutOrders(Origin.NAME, deleted);
            List<LoggedJob> jobs = run(OF_EACH + " deletes and as many late arrivals", export, project, sink, 20_000);
            Report.line("  It started %d BigQuery jobs.", jobs.size());
            Report.atMost(
                    "queries that read a data column",
                    (double) jobs.stream()
                            .filter(job -> job.sql() != null
                                    && DATA_COLUMN.matcher(job.sql()).find())
                            .count(),
                    0);
            long wrong = wrongRows(sink, late, deleted);
            Report.atMost("wrong rows after it", (double) wrong, 0);
            for (int i = 0; i < 2 && wrong > 0; i++) {
                run("one more run", export, project, sink, 20_000);
                wrong = wrongRows(sink, late, deleted);
                Report.atMost("wrong rows after it", (double) wrong, 0);
            }
        }
    }

    private List<LoggedJob> run(String name, Export export, Project project, Sink.BigQuery sink, long mostReads)
            throws IOException {
        long reads = project.billedReads();
        int jobs = sink.google().jobs().size();
        rig.once(new Contender(name, export::runUnchecked));
        Report.atMost("reads billed", (double) (project.billedReads() - reads), (double) mostReads);
        List<LoggedJob> all = sink.google().jobs();
        return all.subList(jobs, all.size());
    }

    /** No row but those of the changed documents may be missing or doubled. */
    private long wrongRows(Sink.BigQuery sink, Set<Integer> late, Set<Integer> deleted) {
        long arrived = rows(sink, "number IN (" + Joiner.on(',').join(late) + ")");
        long kept = rows(sink, "number IN (" + Joiner.on(',').join(deleted) + ")");
        checkState(
                rows(sink, "TRUE") - arrived - kept == rig.documents() - 2 * OF_EACH,
                "Rows of unchanged documents are wrong");
        return OF_EACH - arrived + kept;
    }

    private static long rows(Sink.BigQuery sink, String condition) {
        String sql = "SELECT COUNT(*) AS n FROM `" + GoogleServer.PROJECT + ".raw.orders_latest` WHERE " + condition;
        return Long.parseLong(sink.google().query(sql).get(0).get("n").toString());
    }

    private Set<Integer> scattered(Set<Integer> except) {
        return random.ints(0, rig.documents())
                .filter(number -> !except.contains(number))
                .distinct()
                .limit(OF_EACH)
                .boxed()
                .collect(toSet());
    }
}
