package dev.tidemark.internal.connector.elasticsearch.reading;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Table;
import dev.tidemark.internal.connector.elasticsearch.client.Call;
import dev.tidemark.internal.connector.elasticsearch.client.Rejection;
import dev.tidemark.internal.connector.elasticsearch.mapping.DateFormat;
import dev.tidemark.internal.support.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the date fields that the server misreads, for a role that may not see mappings. A search for something that is
 * no date is refused with the field's format.
 */
final class HiddenFormats {
    private static final Pattern FORMAT = Pattern.compile("with format \\[(.*?)](?:: \\[|$)");
    private static final int SEARCHES_PER_CALL = 100;

    private HiddenFormats() {}

    /** The formats, by index and field, of the fields that have a mistyped one in any index. */
    static Table<String, String, String> mistyped(Indices indices, List<String> dates) {
        Table<String, String, String> formats = HashBasedTable.create();
        for (List<String> fields : Iterables.partition(dates, SEARCHES_PER_CALL)) {
            String searches = fields.stream()
                    .map(field -> SearchQuery.of("range", Map.of(field, Map.of("gte", "?"))))
                    .map(query -> "{}\n" + Json.write(Map.of("size", 0, "query", query)) + "\n")
                    .collect(joining());
            JsonNode replies = indices.cluster()
                    .ifAllowed(Call.of("POST", indices.path("/_msearch"), searches))
                    .orElse(MissingNode.getInstance())
                    .path("responses");
            for (int i = 0; i < fields.size(); i++) {
                Map<String, String> byIndex = formats(replies.path(i));
                if (byIndex.values().stream().map(DateFormat::of).anyMatch(DateFormat::isMistyped)) {
                    formats.column(fields.get(i)).putAll(byIndex);
                }
            }
        }
        return formats;
    }

    private static Map<String, String> formats(JsonNode reply) {
        Map<String, String> byIndex = new HashMap<>();
        for (JsonNode failure : Rejection.shardFailures(reply)) {
            for (JsonNode cause = failure.path("reason"); cause.isObject(); cause = cause.path("caused_by")) {
                Matcher format = FORMAT.matcher(cause.path("reason").asText());
                if (format.find()) {
                    byIndex.put(failure.path("index").asText(), format.group(1));
                }
            }
        }
        return byIndex;
    }
}
