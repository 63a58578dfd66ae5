package dev.tidemark.internal.connector.elasticsearch.reading;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.support.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A clause of the query language. It stays text, so that the user's numbers and names arrive as they were written. */
public record SearchQuery(@JsonValue @JsonRawValue String json) {
    public static final SearchQuery ALL = of("match_all", Map.of());

    public static final SearchQuery NONE = of("match_none", Map.of());
    public static final String SEQUENCE_NUMBER = "_seq_no";

    static SearchQuery of(String type, Map<String, ?> body) {
        return new SearchQuery(Json.write(Map.of(type, body)));
    }

    public static SearchQuery inIndices(Collection<String> indices) {
        return of("terms", Map.of("_index", indices));
    }

    /** By sequence numbers, from one and before another. */
    public static SearchQuery written(long from, long until) {
        return of("range", Map.of(SEQUENCE_NUMBER, Map.of("gte", from, "lt", until)));
    }

    public static SearchQuery writtenAs(List<Long> sequenceNumbers) {
        return of("terms", Map.of(SEQUENCE_NUMBER, sequenceNumbers));
    }

    public static SearchQuery ids(Collection<String> ids) {
        return of("ids", Map.of("values", ids));
    }

    /** @param queries at least one */
    public static SearchQuery anyOf(List<SearchQuery> queries) {
        return queries.size() == 1 ? queries.get(0) : of("bool", Map.of("should", queries));
    }

    /** For Tidemark's own clauses in a plan. The user's query is never stored. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static SearchQuery stored(JsonNode clause) {
        return new SearchQuery(clause.toString());
    }

    public SearchQuery and(SearchQuery other) {
        if (equals(ALL) || other.equals(ALL)) {
            return equals(ALL) ? other : this;
        }
        return of("bool", Map.of("filter", List.of(this, other)));
    }

    public SearchQuery or(SearchQuery other) {
        return anyOf(List.of(this, other));
    }

    public SearchQuery andNot(SearchQuery other) {
        return of("bool", Map.of("filter", this, "must_not", other));
    }

    SearchQuery unscored() {
        return of("constant_score", Map.of("filter", this));
    }

    /** Scores by a hash of each document's place in its shard's history, so the order is random but repeats. */
    SearchQuery shuffled() {
        return of(
                "function_score",
                Map.of(
                        "query", unscored(),
                        "random_score", Map.of("seed", 1, "field", SEQUENCE_NUMBER),
                        "boost_mode", "replace"));
    }
}
