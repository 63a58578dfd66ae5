package dev.tidemark.testkit.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import dev.tidemark.testkit.firestore.FirestoreServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** From Firestore to files on disk: {@code run --stage-only} beside a script on the official client. */
final class Staging {
    private static final int PREVIEW_PERCENT = 20;

    private final Rig rig;
    private final Dataset dataset;
    private int stagedBatches;

    Staging(Rig rig) {
        this.rig = rig;
        this.dataset = new Dataset(rig.documents(), false);
    }

    /** @param ratePerStream zero for no limit */
    void fromFirestore(int ratePerStream, double target) throws IOException {
        try (FirestoreServer server = FirestoreServer.start(0)) {
            Origin origin = Origin.in(server, dataset);
            // The server compiles its own hot code first, which would count against whoever came first.
            new Export(rig, origin, new Sink.Folder(rig)).runUnchecked("--stage-only");
            server.project(Origin.PROJECT).limitRate(ratePerStream);
            Measurement preview = preview(origin);
            List<Measurement> medians = rig.inTurn(
                    tidemark(origin),
                    new Contender("a script that reads partitions in parallel", () -> script(server, origin)));
            Report.atLeast(
                    "rate over the script's",
                    medians.get(1).seconds() / medians.get(0).seconds(),
                    target);
            compare(preview, medians.get(0));
        }
    }

    private Contender tidemark(Origin origin) {
        return new Contender("Tidemark, " + dataset.name(), () -> {
            Sink.Folder folder = new Sink.Folder(rig);
            Measurement run = new Export(rig, origin, folder).run("--stage-only");
            stagedBatches = folder.files("manifest-").size();
            return run;
        });
    }

    private Measurement preview(Origin origin) throws IOException {
        return rig.once(new Contender("preview", new Export(rig, origin, new Sink.Folder(rig))::preview));
    }

    private void compare(Measurement preview, Measurement run) throws IOException {
        JsonNode plan = Export.result(preview);
        Report.near("preview's batches, the run's", plan.required("batches").size(), stagedBatches, PREVIEW_PERCENT);
        Report.near(
                "preview's bytes, the run's",
                plan.required("bytes").asDouble(),
                Export.result(run).required("bytes").asDouble(),
                PREVIEW_PERCENT);
    }

    private Measurement script(FirestoreServer server, Origin origin) throws IOException {
        Path folder = rig.emptyFolder("baseline");
        Measurement run = rig.java(ParallelScript.class, server.hostAndPort(), Origin.PROJECT, Origin.NAME, folder);
        Checksum.ofGzip(MoreFiles.listFiles(folder).stream()
                        .map(MoreFiles::asByteSource)
                        .toList())
                .require(origin.checksum());
        return run;
    }
}
