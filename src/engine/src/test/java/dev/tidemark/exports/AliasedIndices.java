package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.internal.support.Json;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Indices behind one alias on a real server, with what operators do to them. A document has {@code uid}, which no other
 * shares, and {@code rev}. Nothing refreshes by itself.
 */
final class AliasedIndices implements AutoCloseable {
    static final Instant START = Instant.parse("2025-03-01T00:00:00Z");

    final ElasticsearchServer server;
    final String alias = ElasticsearchServer.uniqueName("shop");

    /** Oldest first. */
    final List<String> names = new ArrayList<>();

    private int made;
    private boolean hasRepository;

    AliasedIndices(ElasticsearchServer server) {
        this.server = server;
    }

    /** For an export file. */
    String source(String url, String more) {
        return "{type: " + server.type() + ", url: '" + url + "', index: " + alias + more + "}";
    }

    /** @param second the cursor, in seconds after {@link #START}; null for none */
    static String document(String uid, int rev, Integer second, boolean shown) {
        return Rig.json("{'uid':'" + uid + "','rev':" + rev + ",'shown':" + shown
                + (second == null ? "" : ",'at':'" + START.plusSeconds(second) + "'") + "}");
    }

    String add(int shards) {
        String index = create(nextName(), shards);
        request("PUT", "/" + index + "/_alias/" + alias, "");
        names.add(index);
        return index;
    }

    /** Each document's id is its uid. */
    void write(String index, Collection<String> documents) {
        StringBuilder lines = new StringBuilder();
        for (String document : documents) {
            String id = Json.read(document, JsonNode.class).path("uid").asText();
            lines.append(Json.write(Map.of("index", Map.of("_index", index, "_id", id))) + "\n" + document + "\n");
        }
        if (!documents.isEmpty()) {
            server.bulk(lines.toString());
        }
    }

    void write(String index, int from, int until, IntFunction<String> document) {
        write(index, IntStream.range(from, until).mapToObj(document).toList());
        refresh();
    }

    void delete(String index, String id) {
        server.bulk(Json.write(Map.of("delete", Map.of("_index", index, "_id", id))) + "\n");
    }

    void refresh() {
        server.refresh(alias);
    }

    /** Those that a search finds now. */
    List<JsonNode> documents(String index) {
        return request("POST", "/" + index + "/_search?size=10000", "")
                .at("/hits/hits")
                .valueStream()
                .map(hit -> hit.path("_source"))
                .sorted(Comparator.comparing(document -> document.path("uid").asText()))
                .toList();
    }

    /** Copies the documents to a new index, in another order, and switches the alias. */
    String reindex(String index, int shards) {
        List<String> documents = new ArrayList<>(
                documents(index).stream().map(JsonNode::toString).toList());
        Collections.shuffle(documents, new Random(1));
        String copy = create(nextName(), shards);
        write(copy, documents);
        return replace(index, copy);
    }

    String shrink(String index) {
        String copy = "shrink-a" + ++made + "-" + index;
        request("PUT", "/" + index + "/_settings", "{'index.blocks.write':true}");
        request(
                "POST",
                "/" + index + "/_shrink/" + copy,
                "{'settings':{'number_of_shards':1,'number_of_replicas':0,'index.blocks.write':null}}");
        return replace(index, copy);
    }

    /** By a restore under a new name, as the test distribution cannot mount a snapshot. */
    String mount(String index) {
        String copy = "restored-" + index;
        restore(snapshot(index), "{'include_aliases':false,'rename_pattern':'.+','rename_replacement':'" + copy + "'}");
        return replace(index, copy);
    }

    void rebuild(String index, int shards) {
        server.deleteIndex(index);
        create(index, shards);
        request("PUT", "/" + index + "/_alias/" + alias, "");
    }

    void expire(String index) {
        server.deleteIndex(index);
        names.remove(index);
    }

    String snapshot(String index) {
        if (!hasRepository) {
            request("PUT", "/_snapshot/" + alias, "{'type':'fs','settings':{'location':'" + alias + "'}}");
            hasRepository = true;
        }
        String snapshot = "s" + ++made;
        request(
                "PUT",
                "/_snapshot/" + alias + "/" + snapshot + "?wait_for_completion=true",
                "{'indices':'" + index + "','include_global_state':false}");
        return snapshot;
    }

    /** Over the closed index, which keeps its UUID. */
    void turnBack(String index, String snapshot) {
        request("POST", "/" + index + "/_close", "");
        restore(snapshot, "{}");
    }

    /** As the tests compare documents with rows. */
    static String line(JsonNode document) {
        return document.path("uid").asText() + "@" + document.path("rev").asText();
    }

    static List<String> lines(Rig rig, String table) {
        return rig.rows("SELECT uid, rev FROM " + table).stream()
                .map(row -> row.get(0) + "@" + row.get(1))
                .toList();
    }

    /** Runs the export, and asserts that the table then has the alias's documents and says so. */
    RunSummary assertMatchedBy(Rig rig) {
        RunSummary run = rig.run();
        assertThat(lines(rig, "orders_latest"))
                .containsExactlyInAnyOrderElementsOf(
                        documents(alias).stream().map(AliasedIndices::line).toList());
        assertThat(run.verdict().outcome()).as("%s", run.verdict()).isEqualTo(Verdict.Outcome.MATCHES);
        return run;
    }

    JsonNode request(String method, String path, String body) {
        return server.request(method, path, Rig.json(body));
    }

    @Override
    public void close() {
        server.deleteIndex(String.join(",", names));
        if (hasRepository) {
            request("DELETE", "/_snapshot/" + alias, "");
        }
    }

    private String nextName() {
        return alias + "-" + ++made;
    }

    private String create(String index, int shards) {
        server.createIndex(
                index,
                Rig.json("{'settings':{'number_of_shards':" + shards + ",'number_of_replicas':0,'refresh_interval':-1},"
                        + "'mappings':{'properties':{'uid':{'type':'keyword'},'rev':{'type':'long'},"
                        + "'shown':{'type':'boolean'},'at':{'type':'date'}}}}"));
        return index;
    }

    private void restore(String snapshot, String options) {
        request("POST", "/_snapshot/" + alias + "/" + snapshot + "/_restore?wait_for_completion=true", options);
    }

    private String replace(String index, String copy) {
        request("GET", "/_cluster/health/" + copy + "?wait_for_status=green", "");
        request(
                "POST",
                "/_aliases",
                "{'actions':[{'add':{'index':'" + copy + "','alias':'" + alias + "'}},{'remove_index':{'index':'"
                        + index + "'}}]}");
        names.set(names.indexOf(index), copy);
        refresh();
        return copy;
    }
}
