package dev.tidemark.internal.connector.elasticsearch.client;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.internal.support.Shared;
import dev.tidemark.internal.support.Words;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Calls to one cluster, with transient faults retried and all others put into words. */
public final class Cluster implements AutoCloseable {
    private static final Pattern PRIVILEGE = Pattern.compile("granted by the (\\w+) privileges \\[([\\w-]+)");
    private static final Pattern NO_PREFERENCE = Pattern.compile("no Preference for");
    private static final Pattern SOURCE_DISABLED = Pattern.compile("_source is disabled .*\\[(.+)]");

    private static final Shared<List<Object>, ClusterConnection> OPEN = new Shared<>(25, ClusterConnection::close);

    private final SearchSettings.Server server;
    private final Shared<List<Object>, ClusterConnection>.Lease connection;
    private final Retries retries;
    private volatile boolean keepsToOneCopy = true;

    public Cluster(SearchSettings.Server server, Secrets secrets, Retries retries) {
        this.server = server;
        this.connection = OPEN.lease(List.of(server, secrets), () -> new ClusterConnection(server, secrets));
        this.retries = retries;
    }

    public ClusterConnection connection() {
        return connection.get();
    }

    /** Such as "Elasticsearch at https://search.example.com". */
    public String subject() {
        return NetworkFaults.subject(server);
    }

    /** Repeats an attempt, which may throw {@link Rejection}, until it works or cannot. */
    public <T> T call(Supplier<T> attempt) {
        return retries.call(() -> {
            try {
                return attempt.get();
            } catch (Rejection rejection) {
                throw explain(rejection);
            }
        });
    }

    public Product product() {
        return server.product();
    }

    /** For the query of a call that is to reach one shard of each index, or all for null, and the same copy each time. */
    public String preference(@Nullable Integer shard) {
        if (shard == null) {
            return "&preference=tidemark";
        }
        return "&preference=_shards:" + shard + (keepsToOneCopy ? "%7C" + product().sameCopy : "");
    }

    /** Early releases of OpenSearch 2 know no preference for the primary. Returns whether a call is worth repeating. */
    public boolean dropsPreference(Rejection rejection) {
        boolean drops = keepsToOneCopy && rejection.find(NO_PREFERENCE).isPresent();
        keepsToOneCopy &= !drops;
        return drops;
    }

    /** Empty if the role may not make the call. */
    public Optional<JsonNode> ifAllowed(Call request) {
        return unless(request, Set.of(403));
    }

    /** Empty also if the server does not have the call, as serverless ones lack many. */
    public Optional<JsonNode> ifPossible(Call request) {
        return unless(request, Set.of(400, 403, 404, 405, 410));
    }

    public TidemarkException wrongType() {
        return NetworkFaults.wrongType(server);
    }

    private Optional<JsonNode> unless(Call request, Set<Integer> statuses) {
        return call(() -> {
            try {
                return Optional.of(json(request));
            } catch (Rejection rejection) {
                if (statuses.contains(rejection.status())) {
                    return Optional.empty();
                }
                throw rejection;
            }
        });
    }

    /** One attempt. */
    public JsonNode json(Call call) {
        try (InputStream body = connection().send(call)) {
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
    public TidemarkException unreadable(IOException failure) {
        boolean atStart = failure instanceof JsonProcessingException json
                && json.getProcessor() instanceof JsonParser parser
                && parser.getParsingContext().inRoot();
        return atStart
                ? notElasticsearch("without JSON")
                : CommonCode.SERVICE_ERROR.transientFailure(
                        subject() + " sent a reply that was cut short or damaged.", null);
    }

    public TidemarkException notElasticsearch(String how) {
        return SearchCode.NOT_A_SEARCH_SERVER.needsFix(
                subject() + " answered " + how + ", which " + product().label + " does not do.",
                "Check that url, with its scheme, port and path, leads to " + product().label
                        + " and not to a dashboard or a sign-in page.");
    }

    public static TidemarkException sourceDisabled(String index) {
        return SearchCode.SOURCE_DISABLED.needsFix(
                "The index " + index + " has _source disabled, so the server does not keep its documents.",
                "Leave it out of index, or fill a new index that has _source from where the data came from.");
    }

    public TidemarkException missing(String index) {
        String visible = server.user() == null && server.apiKey() == null ? "" : " that " + account() + " may read";
        String advice = "Check the name in index; tidemark discover lists them.";
        return CommonCode.NOT_FOUND.needsFix(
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
            return CommonCode.INVALID_SETTING.needsFix(
                    subject() + " described the indices in more bytes than Tidemark holds.", "Name fewer in index.");
        } else if (disabled.isPresent()) {
            return sourceDisabled(disabled.get().group(1));
        } else if (status == 200 || Retries.isTransientStatus(status)) {
            // Only the type, since the reason for a failed fetch can quote a document.
            return CommonCode.SERVICE_ERROR.transientFailure(
                    subject()
                            + (status == 200 ? " gave a partial result" : " answered HTTP " + status)
                            + first.map(cause -> " (" + cause.type() + ").").orElse("."),
                    null);
        } else if (status == 401) {
            return unauthenticated();
        } else if (first.isEmpty() && status == 403 && product() == Product.OPENSEARCH) {
            return refusedByAmazon();
        } else if (first.isEmpty()) {
            return status == 403 ? forbidden(rejection) : notElasticsearch("HTTP " + status + " with no reason");
        }
        Rejection.Cause cause = first.get();
        return switch (cause.type()) {
            case "security_exception" -> forbidden(rejection);
            case "index_not_found_exception" -> missing(cause.index());
            case "index_closed_exception" ->
                SearchCode.INDEX_CLOSED.needsFix(
                        "The index " + cause.index() + " is closed.", "Open it, or leave it out of index.");
            default ->
                CommonCode.REQUEST_REFUSED.needsFix(
                        subject() + " refused the request: " + Words.sentence(cause.reason()),
                        status == 403 ? "Lift the block on the index." : "Check index and query in the export file.");
        };
    }

    private TidemarkException unauthenticated() {
        if (server.apiKey() != null) {
            return CommonCode.UNAUTHENTICATED.needsFix(
                    subject() + " did not accept the API key.", "Check apiKey, and that the key has not expired.");
        }
        return server.user() == null
                ? CommonCode.UNAUTHENTICATED.needsFix(
                        subject() + " needs credentials.",
                        "Set user and password, or " + (product() == Product.OPENSEARCH ? "region." : "apiKey."))
                : CommonCode.UNAUTHENTICATED.needsFix(
                        subject() + " did not accept the password of " + account() + ".", "Check user and password.");
    }

    /** Amazon's front door answers 403 in a form of its own, whatever is wrong. Its message can quote a session's token. */
    private TidemarkException refusedByAmazon() {
        return server.aws() == null
                ? CommonCode.UNAUTHENTICATED.needsFix(
                        subject() + " refused " + account() + ".",
                        "For Amazon's service, set region, so that requests are signed.")
                : CommonCode.PERMISSION_DENIED.needsFix(
                        subject() + " refused a request that was signed for "
                                + server.aws().service() + " in " + server.aws().region() + ".",
                        "Check the region, the credentials and this machine's clock, and that the access policy lets them read.");
    }

    private TidemarkException forbidden(Rejection rejection) {
        String privilege = rejection
                .find(PRIVILEGE)
                .map(granted -> granted.group(1) + " privilege " + granted.group(2))
                .orElse("index privilege read");
        return CommonCode.PERMISSION_DENIED.needsFix(
                subject() + " refused " + account() + " for want of the " + privilege + ".",
                "Grant " + product().privileges + " on the indices of the export.");
    }

    private String account() {
        if (server.user() != null) {
            return "the user " + server.user();
        }
        if (server.aws() != null) {
            return "the AWS identity";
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
