package dev.tidemark.testkit.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Whole runs from ten indices into DuckDB after a few changes, beside the first run and beside only staging everything. */
final class Edits {
    private static final int COPIES = 10;
    private static final String COPY = "edited-";
    private static final int EDITS = 1_000;
    private static final int DELETES = 100;

    private final Rig rig;
    private final SearchIndex index;
    private final int count;
    private final Iterator<Integer> untouched;
    private long rows;

    Edits(Rig rig) {
        this.rig = rig;
        this.index = SearchIndex.orders(rig.documents());
        this.count = COPIES * index.count();
        this.untouched = new SplittableRandom(1).ints(0, count).distinct().iterator();
        this.rows = count;
    }

    void measure() throws IOException {
        try (ElasticsearchServer server = rig.searchServer("elasticsearch")) {
            Map<String, Object> source = new HashMap<>(index.fill(server));
            source.put("index", COPY + "*");
            try {
                copy(server);
                measure(server, new Origin(new Dataset(count, false), Checksum.NONE, source));
            } finally {
                removeCopies(server);
            }
        }
    }

    /** A clone shares the files of its index, so it takes no time to write. */
    private void copy(ElasticsearchServer server) {
        removeCopies(server);
        server.request("PUT", "/" + index.name() + "/_block/write", "");
        for (int i = 0; i < COPIES; i++) {
            server.request("POST", "/" + index.name() + "/_clone/" + COPY + i + "?wait_for_active_shards=all", """
                    {"settings": {"index.blocks.write": null, "index.number_of_replicas": 0}}""");
        }
        server.refresh(COPY + "*");
    }

    private static void removeCopies(ElasticsearchServer server) {
        for (int i = 0; i < COPIES; i++) {
            server.request("DELETE", "/" + COPY + i + "?ignore_unavailable=true", "");
        }
    }

    private void measure(ElasticsearchServer server, Origin origin) throws IOException {
        Export staging = new Export(rig, origin, new Sink.Folder(rig));
        Measurement read = rig.once(
                new Contender("staging all " + origin.dataset().name(), () -> staging.runUnchecked("--stage-only")));
        Export export = new Export(rig, origin, new Sink.DuckDb(rig));
        Measurement first = rig.once(new Contender("the first run", () -> run(export, count)));

        List<Measurement> later = rig.inTurn(
                new Contender("a run after 1,000 edits", () -> {
                    // The cursor stays as it was, so only the sequence numbers tell of these edits.
                    send(
                            server,
                            EDITS,
                            number -> write(number, index.json(number / COPIES).replace("\"EUR\"", "\"CHF\"")));
                    return run(export, EDITS);
                }),
                new Contender("a run after 100 deletes", () -> {
                    send(server, DELETES, number -> action("delete", number));
                    rows -= DELETES;
                    return run(export, DELETES);
                }));
        compare("edits", later.get(0), first, read);
        compare("deletes", later.get(1), first, read);
    }

    private Measurement run(Export export, long changes) throws IOException {
        Measurement run = export.runUnchecked();
        JsonNode result = Export.result(run);
        checkState(
                result.required("published").asLong() == changes
                        && result.requiredAt("/verdict/documents").asLong() == rows
                        && result.requiredAt("/verdict/rows").asLong() == rows,
                "The run had another result: %s",
                result);
        return run;
    }

    private static void compare(String changes, Measurement run, Measurement first, Measurement read) {
        Report.atMost(changes + ": time over the first run's", run.seconds() / first.seconds(), 0.1);
        Report.atMost(changes + ": time over that of staging all", run.seconds() / read.seconds(), 0.1);
    }

    private void send(ElasticsearchServer server, int documents, IntFunction<String> lines) {
        server.bulk(Stream.generate(untouched::next)
                .limit(documents)
                .map(lines::apply)
                .collect(joining()));
        server.refresh(COPY + "*");
    }

    private String write(int number, String document) {
        return action("index", number) + document + "\n";
    }

    private String action(String name, int number) {
        return "{\"" + name + "\":{\"_index\":\"" + COPY + number % COPIES + "\",\"_id\":\"" + number / COPIES
                + "\"}}\n";
    }
}
