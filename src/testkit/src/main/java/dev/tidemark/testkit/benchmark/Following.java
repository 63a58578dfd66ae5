package dev.tidemark.testkit.benchmark;

import com.google.common.base.Stopwatch;
import dev.tidemark.testkit.firestore.Churn;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.testkit.google.GoogleServer;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Steady streams of creates, edits and deletes through {@code tidemark follow}, with BigQuery's recorded times. */
final class Following {
    private static final int MEGABYTES = 512;
    private static final int BUSY = 10;
    private static final int FLOOD = 2_000;

    /** A document changes this rarely, so a follower that falls so far behind gets two changes as one, and fails. */
    private static final int SECONDS_BETWEEN_EDITS = 30;

    private final Rig rig;
    private final GoogleServer google = GoogleServer.shared();

    Following(Rig rig) {
        this.rig = rig;
        google.reset();
        google.setRealRateWindows(true);
    }

    /** One busy collection that is folded every 20 seconds, so that the lag includes what folds do to it. */
    void lag() throws IOException {
        try (FirestoreServer server = FirestoreServer.start(0)) {
            Churn churn = filled(server.project(Origin.PROJECT), Origin.NAME, BUSY);
            try (FollowProcess follower = start(server, List.of(Origin.NAME), "20s");
                    LagProbe probe = new LagProbe(Origin.NAME + "_latest", churn, Duration.ofMillis(200))) {
                int jobs = google.jobs().size();
                follower.play(rig.seconds(), BUSY, step -> churn.commit(1));
                follower.await("the last change", probe::hasSeenAll);
                LagProbe.report(List.of(probe));
                Report.line(
                        "  %d transactions ran meanwhile",
                        google.jobs().stream()
                                .skip(jobs)
                                .filter(job -> job.sql() != null && job.sql().contains("COMMIT"))
                                .count());

                churn.addField("giftWrap");
                churn.commit(BUSY);
                Stopwatch clock = Stopwatch.createStarted();
                follower.await(
                        "the new column",
                        () -> google.query("SELECT * FROM raw." + Origin.NAME + "_latest ORDER BY number DESC LIMIT 1")
                                        .get(0)
                                        .get("giftWrap")
                                != null);
                Report.atMost(
                        "seconds until a new column shows",
                        (double) clock.elapsed().toMillis() / 1000,
                        120);
                follower.await("a fold of all rows", () -> LagProbe.newest(Origin.NAME) == LagProbe.lastWritten(churn));
                FollowedRows.requireExact(List.of(FollowedRows.of(Origin.NAME, churn)));
            }
        }
    }

    void flood() throws IOException {
        int commitsPerSecond = 20;
        try (FirestoreServer server = FirestoreServer.start(0)) {
            Churn churn = filled(server.project(Origin.PROJECT), Origin.NAME, FLOOD);
            try (FollowProcess follower = start(server, List.of(Origin.NAME), null);
                    LagProbe probe = new LagProbe(FollowedRows.view(Origin.NAME), churn, Duration.ofMillis(300))) {
                Duration before = follower.cpu();
                List<Double> megabytes =
                        follower.play(rig.seconds(), commitsPerSecond, step -> churn.commit(FLOOD / commitsPerSecond));
                follower.await("the last change", probe::hasSeenAll);
                follower.awaitRest();
                report(follower, before, megabytes, List.of(probe));
                FollowedRows.requireExact(List.of(FollowedRows.of(FollowedRows.view(Origin.NAME), churn)));
            }
        }
    }

    /** All are busy but the last, which changes every two seconds. The lag is that of the first and the last. */
    void hundred() throws IOException {
        List<String> names =
                IntStream.range(0, 100).mapToObj(i -> Origin.NAME + i).toList();
        try (FirestoreServer server = FirestoreServer.start(0)) {
            List<Churn> churns = names.stream()
                    .map(name -> filled(server.project(Origin.PROJECT), name, BUSY))
                    .toList();
            Duration pause = Duration.ofMillis(400);
            try (FollowProcess follower = start(server, names, null);
                    LagProbe busy = new LagProbe(FollowedRows.view(names.get(0)), churns.get(0), pause);
                    LagProbe quiet = new LagProbe(FollowedRows.view(names.get(99)), churns.get(99), pause)) {
                Duration before = follower.cpu();
                List<Double> megabytes = follower.play(rig.seconds(), names.size(), step -> {
                    if (step % 100 != 99) {
                        churns.get(step % 100).commit(BUSY);
                    } else if (step % 200 == 99) {
                        churns.get(99).commit(1);
                    }
                });
                follower.await("the last change", () -> busy.hasSeenAll() && quiet.hasSeenAll());
                follower.awaitRest();
                report(follower, before, megabytes, List.of(busy));
                Report.line("  The quiet collection:");
                LagProbe.report(List.of(quiet));
                FollowedRows.requireExact(IntStream.range(0, names.size())
                        .mapToObj(i -> FollowedRows.of(FollowedRows.view(names.get(i)), churns.get(i)))
                        .toList());
            }
        }
    }

    private static Churn filled(Project project, String collection, int perSecond) {
        Churn churn = project.untidyChurn(collection, SECONDS_BETWEEN_EDITS * perSecond);
        churn.commit(SECONDS_BETWEEN_EDITS * perSecond);
        return churn;
    }

    /** The recorded times begin once every first run has ended, as they would only lengthen the wait for that. */
    private FollowProcess start(FirestoreServer server, List<String> collections, String flush) throws IOException {
        Stopwatch clock = Stopwatch.createStarted();
        FollowProcess follower = new FollowProcess(rig, server, collections, "append", flush);
        follower.await("the listeners", () -> server.project(Origin.PROJECT).openListeners() >= collections.size());
        follower.awaitRest();
        Report.line(
                "  %d s until all listen, with their first runs; peak %.0f MB",
                clock.elapsed().toSeconds(), follower.peakMegabytes());
        google.setRecordedTimes(true);
        return follower;
    }

    private void report(FollowProcess follower, Duration cpuBefore, List<Double> megabytes, List<LagProbe> probes) {
        Report.line("  %d s of CPU in %d s", follower.cpu().minus(cpuBefore).toSeconds(), rig.seconds());
        // The first fifth is left out, as the heap and the compiled code are still growing to their working size.
        int fifth = megabytes.size() / 5;
        Report.near(
                "MB in the last fifth, in the second",
                Collections.max(megabytes.subList(4 * fifth, megabytes.size())),
                Collections.max(megabytes.subList(fifth, 2 * fifth)),
                15);
        Report.atMost("peak MB", follower.peakMegabytes(), MEGABYTES);
        LagProbe.report(probes);
    }
}
