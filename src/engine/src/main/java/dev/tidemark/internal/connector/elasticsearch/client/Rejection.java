package dev.tidemark.internal.connector.elasticsearch.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** An error that the server answered with. Code that can work around one catches it; {@link Cluster} explains the rest. */
public final class Rejection extends RuntimeException {
    public static final String TOO_LARGE = "reply_too_large";

    private static final Pattern RESULT_WINDOW = Pattern.compile("Result window is too large.*?\\[(\\d{1,9})]");

    /** @param index empty unless the server names one */
    public record Cause(String type, String reason, String index) {}

    private final int status;
    private final transient JsonNode body;
    private final List<Cause> causes;

    private Rejection(int status, JsonNode body, List<Cause> causes) {
        super("HTTP " + status);
        this.status = status;
        this.body = body;
        this.causes = causes;
    }

    public static Rejection of(int status, JsonNode body) {
        List<Cause> causes = new ArrayList<>();
        collect(body, causes);
        return new Rejection(status, body, causes);
    }

    static Rejection tooLarge() {
        return new Rejection(200, MissingNode.getInstance(), List.of(new Cause(TOO_LARGE, "", "")));
    }

    /** A search answers 200 even when shards failed or ran out of time, and then leaves their documents out. */
    public static void requireComplete(JsonNode reply) {
        JsonNode shards = reply.path("_shards");
        JsonNode clusters = reply.path("_clusters");
        if (shards.path("failed").asInt() > 0
                || shards.path("successful").asInt() < shards.path("total").asInt()
                || clusters.path("successful").asInt() < clusters.path("total").asInt()
                || reply.path("timed_out").asBoolean()
                // OpenSearch 3 says this of every search that wants aggregations and no hits.
                || (reply.path("terminated_early").asBoolean() && !reply.has("aggregations"))) {
            throw of(200, shards);
        }
    }

    /** Each has an {@code index} and a {@code reason}. They are listed in one place if all shards failed, else in another. */
    public static JsonNode shardFailures(JsonNode reply) {
        return reply.has("error") ? reply.at("/error/failed_shards") : reply.at("/_shards/failures");
    }

    /** 200 stands for a partial result. */
    public int status() {
        return status;
    }

    public JsonNode body() {
        return body;
    }

    /** Root causes first. Empty if the reply is not one of Elasticsearch's errors. */
    public List<Cause> causes() {
        return causes;
    }

    Optional<Cause> cause(String type) {
        return causes.stream().filter(cause -> cause.type().equals(type)).findFirst();
    }

    public boolean has(String type) {
        return cause(type).isPresent();
    }

    /** The first match in any of the reasons. */
    public Optional<MatchResult> find(Pattern pattern) {
        return causes.stream()
                .flatMap(cause -> pattern.matcher(cause.reason()).results())
                .findFirst();
    }

    /** The most hits per page, if that is what the server complains of. */
    public int resultWindow() {
        return find(RESULT_WINDOW)
                .map(match -> Integer.parseInt(match.group(1)))
                .orElse(Integer.MAX_VALUE);
    }

    private static void collect(JsonNode node, List<Cause> causes) {
        node.path("root_cause").forEach(root -> collect(root, causes));
        if (node.path("type").isTextual()) {
            causes.add(new Cause(
                    node.path("type").asText(),
                    node.path("reason").asText(""),
                    node.path("index").asText("")));
        }
        node.properties().stream()
                .filter(child -> !child.getKey().equals("root_cause"))
                .forEach(child -> collect(child.getValue(), causes));
        if (node.isArray()) {
            node.forEach(item -> collect(item, causes));
        }
    }
}
