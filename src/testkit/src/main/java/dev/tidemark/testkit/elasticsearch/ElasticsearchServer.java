package dev.tidemark.testkit.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import com.google.common.net.UrlEscapers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;

/**
 * A real Elasticsearch or OpenSearch on loopback, from the distribution that its maker publishes for integration tests. That has no
 * scripting, no data streams and only the core field types. The methods that write also refresh the index.
 */
public final class ElasticsearchServer implements AutoCloseable {
    /** Another one is chosen with {@code -Delasticsearch.version}. From 9 on, ES_JAVA_HOME must name a JDK 21. */
    public static final String DEFAULT_VERSION = System.getProperty("elasticsearch.version", "8.19.21");

    public static final String OLDEST_VERSION = "7.17.29";

    /** Another one is chosen with {@code -Dopensearch.version}. From 3 on, OPENSEARCH_JAVA_HOME must name a JDK 21. */
    public static final String OPENSEARCH_VERSION = System.getProperty("opensearch.version", "2.19.6");

    private static final String ELASTICSEARCH = "elasticsearch";
    private static final String OPENSEARCH = "opensearch";
    private static final String ALONE = "discovery.type: single-node\n";
    private static final String QUICK_START = "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1";
    private static final String FULL_SPEED = "-Xms2g -Xmx2g";
    private static final String OPEN = "xpack.security.enabled: false\n";
    private static final String SECURED = """
            xpack.security.enabled: true
            xpack.security.http.ssl.enabled: true
            xpack.security.http.ssl.key: server.key
            xpack.security.http.ssl.certificate: server.pem
            """;
    private static final int BULK_CHARS = 4_000_000;
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final Supplier<ElasticsearchServer> SHARED = shared(ELASTICSEARCH, ElasticsearchServer::start);
    private static final Supplier<ElasticsearchServer> SHARED_OPENSEARCH =
            shared(OPENSEARCH, () -> launch(OPENSEARCH, OPENSEARCH_VERSION, ALONE, false, QUICK_START));

    private final String type;
    private final Node node;
    private final String endpoint;
    private final PrivateAuthority authority;
    private final HttpClient http;

    private ElasticsearchServer(String type, Node node, String endpoint, PrivateAuthority authority) {
        this.type = type;
        this.node = node;
        this.endpoint = endpoint;
        this.authority = authority;
        HttpClient.Builder client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
        this.http = (authority == null ? client : client.sslContext(authority.trust())).build();
    }

    /** One server for all tests of this JVM; do not close it. {@code -Delasticsearch.url} names one that already runs. */
    public static ElasticsearchServer shared() {
        return SHARED.get();
    }

    /** Likewise, with {@code -Dopensearch.url}. */
    public static ElasticsearchServer sharedOpenSearch() {
        return SHARED_OPENSEARCH.get();
    }

    /** Two nodes of one cluster, named first and second. Only the first can be its master, so the second may fail. */
    public static List<ElasticsearchServer> startPair() {
        String master = "node.name: first\ncluster.initial_master_nodes: [first]\ndiscovery.seed_hosts: []\n";
        ElasticsearchServer first = launch(ELASTICSEARCH, DEFAULT_VERSION, master + OPEN, false, QUICK_START);
        try {
            String follower = "node.name: second\nnode.roles: [data]\ndiscovery.seed_hosts: ['"
                    + first.node.transportAddress() + "']\n";
            return List.of(first, launch(ELASTICSEARCH, DEFAULT_VERSION, follower + OPEN, false, QUICK_START));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static ElasticsearchServer start() {
        return start(DEFAULT_VERSION);
    }

    public static ElasticsearchServer start(String version) {
        return launch(ELASTICSEARCH, version, ALONE + OPEN, false, QUICK_START);
    }

    /** Starts more slowly and serves faster, as its JVM compiles fully. */
    public static ElasticsearchServer startForBenchmarks() {
        return launch(ELASTICSEARCH, DEFAULT_VERSION, ALONE + OPEN, false, FULL_SPEED);
    }

    /**
     * Likewise, with indices that outlast the server.
     *
     * @param type elasticsearch or opensearch
     * @param data a folder that the user nobody can reach, if this process is root's
     */
    public static ElasticsearchServer startForBenchmarks(String type, Path data) throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(data), PosixFilePermissions.fromString("rwxrwxrwx"));
        String settings = ALONE + "path.data: " + TextNode.valueOf(data.toString()) + "\n";
        return type.equals(OPENSEARCH)
                ? launch(OPENSEARCH, OPENSEARCH_VERSION, settings, false, FULL_SPEED)
                : launch(ELASTICSEARCH, DEFAULT_VERSION, settings + OPEN, false, FULL_SPEED);
    }

    /** With TLS from a private {@link #authority()}, and basic authentication for each {@link Account}. */
    public static ElasticsearchServer startSecured() {
        return launch(ELASTICSEARCH, DEFAULT_VERSION, ALONE + SECURED, true, QUICK_START);
    }

    /** As an export file names it: elasticsearch or opensearch. */
    public String type() {
        return type;
    }

    /** Such as {@code http://127.0.0.1:40123}. */
    public String endpoint() {
        return endpoint;
    }

    /** What its process has used since it started. */
    public Duration processorTime() {
        return node.processorTime();
    }

    /** Null unless the server is secured. */
    public PrivateAuthority authority() {
        return authority;
    }

    /** A name that no other test has. */
    public static String uniqueName(String prefix) {
        return prefix + "-" + UUID.randomUUID().toString().substring(0, 8);
    }

    /** Whether the body of a search asks for hits in the order of storage, as a reader does and a sample does not. */
    public static boolean asksForPage(String body) {
        return body.contains("[\"_doc\"]") || body.contains("[\"_shard_doc\"]");
    }

    /** @param definition JSON with any of {@code settings}, {@code mappings} and {@code aliases} */
    public void createIndex(String index, String definition) {
        request("PUT", "/" + escape(index), definition);
    }

    public void deleteIndex(String index) {
        request("DELETE", "/" + escape(index), "");
    }

    public void put(String index, String id, String document) {
        request("PUT", "/" + escape(index) + "/_doc/" + escape(id) + "?refresh=true", document);
    }

    /** Stores documents with the ids 0 to {@code count - 1}. Each must be JSON on one line. */
    public void bulk(String index, int count, IntFunction<String> document) {
        StringBuilder lines = new StringBuilder();
        for (int id = 0; id < count; id++) {
            lines.append("{\"index\":{\"_index\":").append(TextNode.valueOf(index));
            lines.append(",\"_id\":\"").append(id).append("\"}}\n");
            lines.append(document.apply(id)).append('\n');
            if (lines.length() > BULK_CHARS || id == count - 1) {
                bulk(lines.toString());
                lines.setLength(0);
            }
        }
        refresh(index);
    }

    /** Sends lines of the bulk API, each action with its index, and refreshes nothing. */
    public void bulk(String lines) {
        JsonNode rejected =
                request("POST", "/_bulk?filter_path=items.*.error", lines).path("items");
        if (!rejected.isEmpty()) {
            throw new IllegalStateException("The server rejected a write: " + rejected.get(0));
        }
    }

    public void delete(String index, String id) {
        request("DELETE", "/" + escape(index) + "/_doc/" + escape(id) + "?refresh=true", "");
    }

    public void refresh(String index) {
        request("POST", "/" + escape(index) + "/_refresh", "");
    }

    /** Any call, as the administrator. It throws unless the server answers with success. */
    public JsonNode request(String method, String path, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(endpoint + path))
                .timeout(Duration.ofMinutes(2))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body, UTF_8));
        if (authority != null) {
            request.header("Authorization", Account.ADMIN.authorization());
        }
        try {
            HttpResponse<String> reply = http.send(request.build(), HttpResponse.BodyHandlers.ofString(UTF_8));
            if (reply.statusCode() >= 300) {
                throw new IllegalStateException(method + " " + path + ": " + reply.statusCode() + " " + reply.body());
            }
            return JSON.readTree(reply.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        if (node != null) {
            node.close();
        }
    }

    private static Supplier<ElasticsearchServer> shared(String type, Supplier<ElasticsearchServer> start) {
        return Suppliers.memoize(() -> {
            String running = System.getProperty(type + ".url");
            ElasticsearchServer server =
                    running == null ? start.get() : new ElasticsearchServer(type, null, running, null);
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
            return server;
        });
    }

    private static ElasticsearchServer launch(
            String type, String version, String settings, boolean secured, String javaOptions) {
        try {
            Node node = Node.unpack(type, version);
            PrivateAuthority authority = null;
            if (secured) {
                authority = PrivateAuthority.createIn(node.config());
                Account.writeAll(node.config());
            }
            String address = node.launch(settings, javaOptions);
            ElasticsearchServer server =
                    new ElasticsearchServer(type, node, (secured ? "https://" : "http://") + address, authority);
            node.await(server::isReady);
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean isReady() {
        try {
            request("GET", "/_cluster/health?wait_for_status=yellow", "");
            return true;
        } catch (IllegalStateException | UncheckedIOException stillStarting) {
            return false;
        }
    }

    private static String escape(String segment) {
        return UrlEscapers.urlFormParameterEscaper().escape(segment).replace("+", "%20");
    }
}
