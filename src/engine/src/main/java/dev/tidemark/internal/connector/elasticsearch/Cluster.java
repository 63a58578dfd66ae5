package dev.tidemark.internal.connector.elasticsearch;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Words;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Calls to one cluster, with transient faults retried and all others put into words. */
final class Cluster implements AutoCloseable {
    private static final Pattern PRIVILEGE = Pattern.compile("granted by the (\\w+) privileges \\[([\\w-]+)");
    private static final Pattern SOURCE_DISABLED = Pattern.compile("_source is disabled .*\\[(.+)]");

    private final SearchSettings.Server server;
    private final ClusterConnection connection;
    private final Retries retries;

    Cluster(SearchSettings.Server server, Secrets secrets, Retries retries) {
        this.server = server;
        this.connection = new ClusterConnection(server, secrets);
        this.retries = retries;
    }

    ClusterConnection connection() {
        return connection;
    }

    /** Such as "Elasticsearch at https://search.example.com". */
    String subject() {
        return NetworkFaults.subject(server);
    }

    /** Repeats an attempt, which may throw {@link Rejection}, until it works or cannot. */
    <T> T call(Supplier<T> attempt) {
        return retries.call(() -> {
            try {
                return attempt.get();
            } catch (Rejection rejection) {
                throw explain(rejection);
            }
        });
    }

    /** Empty if the role may not make the call. */
    Optional<JsonNode> ifAllowed(Call request) {
        return call(() -> {
            try {
                return Optional.of(json(request));
            } catch (Rejection rejection) {
                if (rejection.status() == 403) {
                    return Optional.empty();
                }
                throw rejection;
            }
        });
    }

    /** One attempt. */
    JsonNode json(Call call) {
        try (InputStream body = connection.send(call)) {
            JsonNode reply = Json.MAPPER.readTree(body);
            if (reply.isObject()) {
                return reply;
            }
            throw notElasticsearch("without JSON");
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** The parser's own message is left out, as it quotes the reply. */
    TidemarkException unreadable(IOException failure) {
        boolean atStart = failure instanceof JsonProcessingException json
                && json.getProcessor() instanceof JsonParser parser
                && parser.getParsingContext().inRoot();
        return atStart
                ? notElasticsearch("without JSON")
                : TidemarkException.transientFault(subject() + " sent a reply that was cut short or damaged.", null);
    }

    TidemarkException notElasticsearch(String how) {
        return TidemarkException.needsFix(
                subject() + " answered " + how + ", which Elasticsearch does not do.",
                "Check that url, with its scheme, port and path, leads to Elasticsearch and not to Kibana or a sign-in page.");
    }

    TidemarkException missing(String index) {
        String visible = server.user() == null && server.apiKey() == null ? "" : " that " + account() + " may read";
        String advice = "Check the name in index; tidemark discover lists them.";
        return TidemarkException.needsFix(
                subject() + " has no open index, alias or data stream " + index + visible + ".",
                Words.nearest(index, names())
                        .map(name -> "The nearest name is " + name + ". " + advice)
                        .orElse(advice));
    }

    @Override
    public void close() {
        connection.close();
    }

    private TidemarkException explain(Rejection rejection) {
        int status = rejection.status();
        Optional<Rejection.Cause> first = rejection.causes().stream().findFirst();
        Optional<MatchResult> disabled = rejection.find(SOURCE_DISABLED);
        if (rejection.has(Rejection.TOO_LARGE)) {
            return TidemarkException.needsFix(
                    subject() + " described the indices in more bytes than Tidemark holds.", "Name fewer in index.");
        } else if (disabled.isPresent()) {
            return Mapping.sourceDisabled(disabled.get().group(1));
        } else if (status == 200 || Retries.isTransientStatus(status)) {
            // Only the type, since the reason for a failed fetch can quote a document.
            return TidemarkException.transientFault(
                    subject()
                            + (status == 200 ? " gave a partial result" : " answered HTTP " + status)
                            + first.map(cause -> " (" + cause.type() + ").").orElse("."),
                    null);
        } else if (status == 401) {
            return unauthenticated();
        } else if (first.isEmpty()) {
            return status == 403 ? forbidden(rejection) : notElasticsearch("HTTP " + status + " with no reason");
        }
        Rejection.Cause cause = first.get();
        return switch (cause.type()) {
            case "security_exception" -> forbidden(rejection);
            case "index_not_found_exception" -> missing(cause.index());
            case "index_closed_exception" ->
                TidemarkException.needsFix(
                        "The index " + cause.index() + " is closed.", "Open it, or leave it out of index.");
            default ->
                TidemarkException.needsFix(
                        subject() + " refused the request: " + Words.sentence(cause.reason()),
                        status == 403 ? "Lift the block on the index." : "Check index and query in the export file.");
        };
    }

    private TidemarkException unauthenticated() {
        if (server.apiKey() != null) {
            return TidemarkException.needsFix(
                    subject() + " did not accept the API key.", "Check apiKey, and that the key has not expired.");
        }
        return server.user() == null
                ? TidemarkException.needsFix(subject() + " needs credentials.", "Set user and password, or apiKey.")
                : TidemarkException.needsFix(
                        subject() + " did not accept the password of " + account() + ".", "Check user and password.");
    }

    private TidemarkException forbidden(Rejection rejection) {
        String privilege = rejection
                .find(PRIVILEGE)
                .map(granted -> granted.group(1) + " privilege " + granted.group(2))
                .orElse("index privilege read");
        return TidemarkException.needsFix(
                subject() + " refused " + account() + " for want of the " + privilege + ".",
                "Grant read and view_index_metadata on the indices of the export.");
    }

    private String account() {
        if (server.user() != null) {
            return "the user " + server.user();
        }
        return server.apiKey() == null ? "the anonymous user" : "the API key";
    }

    private List<String> names() {
        try {
            return json(Call.get("/_resolve/index/*")).findValuesAsText("name");
        } catch (Rejection notAllowed) {
            return List.of();
        }
    }
}
