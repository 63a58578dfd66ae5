package dev.tidemark.testkit.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;

/** Whole runs from Elasticsearch into DuckDB after a few changes, beside the first run and beside only staging everything. */
final class Edits {
    private static final int MORE = 10;
    private static final int EDITS = 1_000;
    private static final int DELETES = 100;

    private final Rig rig;
    private final SearchIndex index;
    private final List<Integer> scattered;

    Edits(Rig rig) {
        this.rig = rig;
        this.index = SearchIndex.orders("edited", MORE * rig.documents());
        this.scattered = new SplittableRandom(1)
                .ints(0, index.count())
                .distinct()
                .limit(EDITS + DELETES)
                .boxed()
                .toList();
    }

    void measure() throws IOException {
        try (ElasticsearchServer server = rig.searchServer("elasticsearch")) {
            Origin origin = new Origin(new Dataset(index.count(), false), Checksum.NONE, index.fill(server));
            try {
                measure(server, origin);
            } finally {
                // For a later benchmark on the kept index.
                send(server, scattered, number -> write(number, index.json(number)));
                server.request("POST", "/" + index.name() + "/_flush", "");
            }
        }
    }

    private void measure(ElasticsearchServer server, Origin origin) throws IOException {
        Export staging = new Export(rig, origin, new Sink.Folder(rig));
        Measurement read = rig.once(
                new Contender("staging all " + origin.dataset().name(), () -> staging.runUnchecked("--stage-only")));
        Export export = new Export(rig, origin, new Sink.DuckDb(rig));
        Measurement first = run("the first run", export, index.count(), index.count());

        // The cursor stays as it was, so only the sequence numbers tell of these edits.
        send(
                server,
                scattered.subList(0, EDITS),
                number -> write(number, index.json(number).replace("\"EUR\"", "\"CHF\"")));
        compare(run("a run after 1,000 edits", export, EDITS, index.count()), first, read);

        send(server, scattered.subList(EDITS, EDITS + DELETES), number -> action("delete", number));
        compare(run("a run after 100 deletes", export, DELETES, index.count() - DELETES), first, read);
    }

    private Measurement run(String name, Export export, long changes, long rows) throws IOException {
        Measurement run = rig.once(new Contender(name, export::runUnchecked));
        JsonNode result = Export.result(run);
        checkState(
                result.required("published").asLong() == changes
                        && result.requiredAt("/verdict/documents").asLong() == rows
                        && result.requiredAt("/verdict/rows").asLong() == rows,
                "The run had another result: %s",
                result);
        return run;
    }

    private static void compare(Measurement run, Measurement first, Measurement read) {
        Report.atMost("its time over the first run's", run.seconds() / first.seconds(), 0.1);
        Report.atMost("its time over that of only staging all", run.seconds() / read.seconds(), 0.1);
    }

    private void send(ElasticsearchServer server, List<Integer> numbers, IntFunction<String> lines) {
        server.bulk(numbers.stream().map(lines::apply).collect(joining()));
        server.refresh(index.name());
    }

    private String write(int number, String document) {
        return action("index", number) + document + "\n";
    }

    private String action(String name, int number) {
        return "{\"" + name + "\":{\"_index\":\"" + index.name() + "\",\"_id\":\"" + number + "\"}}\n";
    }
}
