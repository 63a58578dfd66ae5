package dev.tidemark.testkit.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.testkit.data.Clicks;
import dev.tidemark.testkit.data.Orders;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * An index of two shards, left in the segments that writing gave it. Its {@code createdAt} rises in the order of writing,
 * and its {@code updatedAt} is scattered over the index. Only those are searchable, which makes writing quicker and does
 * not bear on reading.
 *
 * @param body a document without its two times, as a JSON object
 */
record SearchIndex(String name, int count, String mapping, IntFunction<String> body) {
    static final String ORDERED = "createdAt";
    static final String SCATTERED = "updatedAt";

    /** A prime above any count, so multiplying by it shuffles the numbers. */
    private static final long SHUFFLE = 2_654_435_761L;

    private static final String ORDERS = """
            "dynamic_templates": [
              {"text": {"match_mapping_type": "string",
                        "mapping": {"type": "keyword", "index": false, "doc_values": false}}},
              {"others": {"match_mapping_type": "long",
                          "mapping": {"type": "long", "index": false, "doc_values": false}}},
              {"fractions": {"match_mapping_type": "double",
                             "mapping": {"type": "double", "index": false, "doc_values": false}}}],
            "properties": {"createdAt": {"type": "date"}, "updatedAt": {"type": "date"}}""";

    static SearchIndex orders(int count) {
        ObjectMapper json = new ObjectMapper();
        List<String> bodies = IntStream.range(0, Orders.VARIETY)
                .mapToObj(number -> json.valueToTree(Orders.body(number)).toString())
                .toList();
        return new SearchIndex(
                "orders-" + count,
                count,
                ORDERS,
                number -> "{\"number\":" + number + ","
                        + bodies.get(number % Orders.VARIETY).substring(1));
    }

    static SearchIndex clicks(int count) {
        return new SearchIndex(
                "clicks-" + count,
                count,
                Clicks.MAPPING,
                number -> Clicks.body(number).toString());
    }

    String json(int number) {
        return "{\"createdAt\":\"" + Orders.updatedAt(number) + "\",\"updatedAt\":\""
                + Orders.updatedAt(number * SHUFFLE % count) + "\","
                + body.apply(number).substring(1);
    }

    /** Writes the documents, unless an earlier benchmark has kept them. Returns an export's {@code source}. */
    Map<String, Object> fill(ElasticsearchServer server) {
        JsonNode found = server.request("GET", "/" + name + "/_count?ignore_unavailable=true", "");
        if (found.path("count").asLong() != count) {
            server.request("DELETE", "/" + name + "?ignore_unavailable=true", "");
            server.createIndex(name, """
                    {"settings": {"number_of_shards": 2, "number_of_replicas": 0, "translog.durability": "async"},
                     "mappings": {%s}}""".formatted(mapping));
            server.bulk(name, count, this::json);
            server.request("POST", "/" + name + "/_flush", "");
        }
        // Merges that still run would count against whoever reads first.
        while (server.request("GET", "/_stats/merge", "")
                        .at("/_all/total/merges/current")
                        .asInt()
                > 0) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
        }
        return Map.of("type", server.type(), "url", server.endpoint(), "index", name);
    }

    /** @param reading how a document is summed up */
    Checksum checksum(Function<String, Checksum> reading) {
        return IntStream.range(0, count)
                .parallel()
                .mapToObj(number -> reading.apply(json(number)))
                .reduce(Checksum.NONE, Checksum::plus);
    }
}
