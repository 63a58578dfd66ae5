package dev.tidemark.internal.connector.google;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.internal.support.Json;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An error that one of Google's services answered with.
 *
 * @param status the HTTP status, or zero for the error of a job
 * @param reason such as {@code rateLimitExceeded}; empty when the reply was not Google's JSON
 */
public record Refusal(int status, String reason, String message) {
    private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504);

    /** Takes the whole body, or the {@code error} object to which the client library cuts it. */
    static Refusal parse(int status, @Nullable String body) {
        String fallback = "HTTP status " + status;
        try {
            JsonNode reply = Json.MAPPER.readTree(body == null ? "" : body);
            JsonNode error = reply.has("error") ? reply.get("error") : reply;
            return new Refusal(
                    status,
                    error.at("/errors/0/reason").asText(),
                    error.path("message").asText(fallback));
        } catch (JsonProcessingException e) {
            // Downloads are refused in a line of plain text.
            return new Refusal(status, "", body != null && body.matches("[^<{]{1,500}") ? body : fallback);
        }
    }

    public boolean hasTransientStatus() {
        return PASSING.contains(status);
    }
}
