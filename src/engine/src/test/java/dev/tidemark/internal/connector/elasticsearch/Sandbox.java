package dev.tidemark.internal.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.elasticsearch.client.Product;
import dev.tidemark.internal.connector.elasticsearch.client.SearchSettings;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Addresses;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.SourceContract;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.testkit.FaultProxy;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One test's indices on a real server, and the sources that read them. All go when the test ends. */
final class Sandbox implements AfterEachCallback {
    static final Instant START = Instant.parse("2025-03-01T00:00:00Z");
    static final Instant NOW = Instant.parse("2025-06-01T00:00:00Z");
    static final Secrets SECRETS = new Secrets(Map.of(), name -> Optional.empty());

    final ElasticsearchServer server;

    /** The test's index, and the start of the names of any others. */
    final String name = ElasticsearchServer.uniqueName("test");

    /** The problem behind each retry. */
    final List<String> retried = new CopyOnWriteArrayList<>();

    private final Retries retries =
            new Retries(Duration.ofMillis(1), (problem, attempt, delay) -> retried.add(problem));
    private final List<AutoCloseable> opened = new ArrayList<>();
    private final List<String> created = new ArrayList<>();

    Sandbox() {
        this(ElasticsearchServer.shared());
    }

    Sandbox(ElasticsearchServer server) {
        this.server = server;
    }

    /** Makes the test's index with these mapped properties and documents, whose ids count from 0. */
    void index(String properties, String... documents) {
        create(name, "{'mappings':{'properties':{" + properties + "}}}", documents);
    }

    void create(String index, String definition, String... documents) {
        server.createIndex(index, json(definition));
        created.add(index);
        server.bulk(index, documents.length, id -> json(documents[id]));
    }

    /** Makes the test's index with documents whose {@code at} is a second apart from {@link #START} on. */
    void series(int count, String settings) {
        create(name, "{'settings':{" + settings + "}}");
        server.bulk(name, count, id -> json("{'n':" + id + ",'at':'" + START.plusSeconds(id) + "'}"));
    }

    FaultProxy proxy() {
        return closing(FaultProxy.to(server.endpoint()));
    }

    Source source() {
        return source(name);
    }

    Source source(String index) {
        return source(address(server.endpoint()), index, null);
    }

    Source source(FaultProxy proxy) {
        return source(address(proxy.endpoint()), name, null);
    }

    Source source(SearchSettings.Server address, String index, String query) {
        return closing(new ElasticsearchSource(new SearchSettings(address, index, query), SECRETS, retries));
    }

    Catalog catalog(SearchSettings.Server address) {
        return closing(new ElasticsearchCatalog(address, SECRETS, retries));
    }

    /** The documents of the test's index, by id. */
    List<Document> documents() {
        return documents(source());
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.add(resource);
        return resource;
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
        created.forEach(server::deleteIndex);
    }

    /** Under the type that this sandbox's server has. */
    SearchSettings.Server address(String url) {
        return at(server.type().equals("opensearch") ? Product.OPENSEARCH : Product.ELASTICSEARCH, url);
    }

    static SearchSettings.Server at(String... urls) {
        return at(Product.ELASTICSEARCH, urls);
    }

    static SearchSettings.Server at(Product product, String... urls) {
        return new SearchSettings.Server(
                product,
                Stream.of(urls).map(Addresses::url).toList(),
                null,
                null,
                null,
                null,
                SearchSettings.Tls.DEFAULT);
    }

    static List<Document> documents(Source source) {
        return SourceContract.readAll(source, Scan.full(null), 1).stream()
                .sorted(Comparator.comparing(
                                (Document document) -> document.id().length())
                        .thenComparing(Document::key))
                .toList();
    }

    static List<Value> field(String path, List<Document> documents) {
        return documents.stream()
                .map(document -> FieldPath.parse(path).find(document.fields()))
                .toList();
    }

    static List<String> ids(List<Document> documents) {
        return documents.stream().map(Document::id).toList();
    }

    /** From 0 to {@code count - 1}. */
    static List<String> firstIds(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }

    static Cursor cursor(String path, CursorKind kind) {
        return new Cursor(FieldPath.parse(path), kind);
    }

    static boolean isPage(FaultProxy.Request request) {
        return ElasticsearchServer.asksForPage(request.body());
    }

    static Value time(String iso) {
        return new Value.Time(Instant.parse(iso));
    }

    /** JSON is easier to read in a Java string with single quotes. */
    static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    static Value value(String singleQuoted) {
        return JsonValues.parse(json(singleQuoted));
    }

    /** The message of the failure that the call must end in. */
    static String failure(TidemarkException.Kind kind, ThrowingCallable call) {
        TidemarkException failure = catchThrowableOfType(TidemarkException.class, call);
        assertThat(failure).as("the failure").isNotNull();
        assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
        assertThat(failure.remedy()).isNotEmpty();
        assertThat(failure.getMessage()).doesNotContain("\n", "Exception");
        return failure.getMessage();
    }
}
