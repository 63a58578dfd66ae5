package dev.tidemark.testkit.benchmark;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** From a search server to files on disk: {@code run --stage-only} beside elasticdump. */
final class SearchStaging {
    private static final int BUFFER = 1 << 16;

    /** How an output is summed up. */
    private interface Reading {
        Checksum of(InputStream lines) throws IOException;
    }

    private final Rig rig;
    private final String type;
    private final ListMultimap<String, Double> serverSeconds = ArrayListMultimap.create();

    SearchStaging(Rig rig, String type) {
        this.rig = rig;
        this.type = type;
    }

    void orders() throws IOException {
        SearchIndex index = SearchIndex.orders(rig.documents());
        measure(index, index.checksum(Checksum::of), Checksum::of, List.of(SearchIndex.ORDERED, SearchIndex.SCATTERED));
    }

    void clicks() throws IOException {
        SearchIndex index = SearchIndex.clicks(rig.documents());
        measure(index, index.checksum(IndexedValues::of), IndexedValues::of, List.of(SearchIndex.SCATTERED));
    }

    private void measure(SearchIndex index, Checksum expected, Reading reading, List<String> cursors)
            throws IOException {
        Elasticdump elasticdump = new Elasticdump(rig);
        try (ElasticsearchServer server = rig.searchServer(type)) {
            Origin origin = new Origin(new Dataset(index.count(), false), expected, index.fill(server));
            // The server compiles its own hot code first, which would count against whoever came first.
            for (String cursor : List.of(SearchIndex.ORDERED, SearchIndex.SCATTERED)) {
                stage(origin, cursor, new Sink.Folder(rig));
            }
            List<Contender> contenders = new ArrayList<>();
            for (String cursor : cursors) {
                String name = "Tidemark, " + (cursor.equals(SearchIndex.ORDERED) ? "ordered" : "scattered") + " cursor";
                contenders.add(new Contender(name, () -> {
                    Sink.Folder folder = new Sink.Folder(rig);
                    Measurement run = served(server, name, () -> stage(origin, cursor, folder));
                    content(folder, reading).require(expected);
                    return run;
                }));
            }
            contenders.add(new Contender(Elasticdump.NAME, () -> {
                Path file = rig.emptyFolder("baseline").resolve("dump.json");
                Measurement run = served(
                        server, Elasticdump.NAME, () -> elasticdump.dump(server.endpoint() + "/" + index.name(), file));
                try (InputStream lines = Files.newInputStream(file)) {
                    reading.of(lines).require(expected);
                }
                return run;
            }));
            report(contenders, rig.inTurn(contenders.toArray(Contender[]::new)));
        }
    }

    private Measurement stage(Origin origin, String cursor, Sink folder) throws IOException {
        return new Export(rig, origin, folder, Map.of("cursor", Map.of("field", cursor))).runUnchecked("--stage-only");
    }

    private Measurement served(ElasticsearchServer server, String name, Contender.Attempt attempt) throws IOException {
        Duration before = server.processorTime();
        Measurement run = attempt.make();
        serverSeconds.put(name, (double) server.processorTime().minus(before).toMillis() / 1e3);
        return run;
    }

    private static Checksum content(Sink.Folder folder, Reading reading) throws IOException {
        return Stream.concat(folder.files("rows-").stream(), folder.files("spill-").stream())
                .parallel()
                .map(file -> {
                    try (InputStream packed = Files.newInputStream(file)) {
                        return reading.of(new GZIPInputStream(packed, BUFFER));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                })
                .reduce(Checksum.NONE, Checksum::plus);
    }

    private void report(List<Contender> contenders, List<Measurement> medians) {
        int last = contenders.size() - 1;
        double baseline = Quantiles.median().compute(serverSeconds.get(Elasticdump.NAME));
        for (int i = 0; i < last; i++) {
            double server = Quantiles.median()
                    .compute(serverSeconds.get(contenders.get(i).name()));
            Report.line(
                    "  %s: the server worked %.1f s, and %.1f s for elasticdump",
                    contenders.get(i).name(), server, baseline);
            Report.atLeast(
                    "rate over elasticdump's",
                    medians.get(last).seconds() / medians.get(i).seconds(),
                    2.5);
            Report.atMost("the server's processor time over elasticdump's", server / baseline, 1.5);
        }
    }
}
