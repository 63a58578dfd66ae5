package dev.tidemark.internal.exportfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.internal.connector.bigquery.BigQuerySettings;
import dev.tidemark.internal.connector.duckdb.DuckDbSettings;
import dev.tidemark.internal.connector.elasticsearch.client.Product;
import dev.tidemark.internal.connector.elasticsearch.client.SearchSettings;
import dev.tidemark.internal.connector.file.FileSettings;
import dev.tidemark.internal.connector.firestore.FirestoreSettings;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.settings.Retention;
import dev.tidemark.internal.settings.Unattended;
import dev.tidemark.internal.settings.ViewSettings;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportKeysTest extends ReaderFixture {
    @Test
    void fillsInTheDefaults() {
        var server = new FirestoreSettings.Server("shop", "(default)", new GoogleLogin.ApplicationDefault(), null);
        assertThat(read(MINIMAL))
                .isEqualTo(new Export(
                        "orders",
                        new FirestoreSettings(server, "orders", false, List.of()),
                        null,
                        List.of(),
                        null,
                        FieldRules.NONE,
                        Export.Deletes.UNSET,
                        new Export.Staging.Folder(home().staging()),
                        new DuckDbSettings(folder.resolve("shop.duckdb"), "main", "orders", Destination.Mode.APPEND),
                        new Export.BatchLimits(1_000_000, 200_000_000),
                        8,
                        null,
                        null,
                        null,
                        List.of(),
                        ViewSettings.NONE,
                        Retention.FOR_EVER,
                        Unattended.NONE,
                        List.of()));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void readsTheTopLevel() {
        Export export = read(MINIMAL + """
                cursor: {field: meta.changed, kind: epochMillis, lookback: 2h, sql: SELECT 1}
                key: [shop, order.id]
                deleted: {field: state, equals: [gone, 0, true]}
                deletes: ignore
                staging: gs://bucket//a/b
                batch: {documents: 5000, size: 1MiB}
                readers: 3
                after: [CALL one(), CALL two()]
                """);

        assertThat(export.cursor())
                .isEqualTo(new CursorSettings(
                        FieldPath.of("meta", "changed"),
                        CursorKind.EPOCH_MILLIS,
                        new CursorSettings.Lookback.Time(Duration.ofHours(2)),
                        "SELECT 1",
                        null));
        assertThat(export.key()).isEqualTo(paths("shop", "order.id"));
        assertThat(export.deleted())
                .isEqualTo(new Export.DeletedRule(FieldPath.of("state"), List.of("gone", "0", "true")));
        assertThat(export.deletes()).isEqualTo(Export.Deletes.IGNORE);
        assertThat(export.staging()).isEqualTo(new Export.Staging.Bucket("bucket", "a/b/"));
        assertThat(export.batch()).isEqualTo(new Export.BatchLimits(5000, 1 << 20));
        assertThat(export.readers()).isEqualTo(3);
        assertThat(export.after()).containsExactly("CALL one()", "CALL two()");
    }

    @Test
    void readsShortCursorsAndSteps() {
        assertThat(read(MINIMAL + "cursor: at").cursor())
                .isEqualTo(new CursorSettings(FieldPath.of("at"), null, null, null, null));
        assertThat(read(MINIMAL + "cursor: {field: n, lookback: 100}").cursor().lookback())
                .isEqualTo(new CursorSettings.Lookback.Steps(100));
    }

    @Test
    void readsFirestore() {
        var source = (FirestoreSettings) read(DESTINATION + """
                source:
                  type: firestore
                  project: shop-prod
                  database: eu
                  collection: /shops/{shop}/orders/
                  credentials: keys/shop.json
                  emulator: http://localhost:8080
                  where:
                    - [total, ">", 5]
                    - {field: code, op: in, value: ["5", 007]}
                    - {field: at, op: ">=", value: {timestamp: 2025-01-01}}
                """).source();

        var login = new GoogleLogin.KeyFile(folder.resolve("keys/shop.json"));
        assertThat(source.server()).isEqualTo(new FirestoreSettings.Server("shop-prod", "eu", login, "localhost:8080"));
        assertThat(source.path()).isEqualTo("shops/{shop}/orders");
        assertThat(source.where())
                .extracting(
                        c -> c.field().toString(),
                        FirestoreSettings.Condition::operator,
                        FirestoreSettings.Condition::value)
                .containsExactly(
                        tuple("total", ">", new Value.Int(5)),
                        tuple("code", "in", new Value.Array(List.of(new Value.Text("5"), new Value.Text("007")))),
                        tuple(
                                "at",
                                ">=",
                                new Value.Time(
                                        Times.parse("2025-01-01T00:00:00Z").orElseThrow())));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{paid: true}", "[paid, =, true]", "[[paid, ==, true]]", "{field: paid, equals: true}"})
    void readsAGroupWithAFilterInAnySpelling(String where) {
        environment.put("FIRESTORE_EMULATOR_HOST", "localhost:9");
        var source = (FirestoreSettings) read(DESTINATION
                        + "source: {type: firestore, project: p, collectionGroup: orders, where: " + where + "}")
                .source();

        assertThat(source.group()).isTrue();
        assertThat(source.filter()).isEqualTo("paid == true");
        assertThat(source.server().emulator()).isEqualTo("localhost:9");
    }

    @Test
    void readsElasticsearch() {
        Export export = read(DESTINATION + """
                source:
                  type: elasticsearch
                  url: [https://a.example:9200/, HTTPS://b.example/search]
                  index: ["logs-*, -logs-old", events]
                  query: '{"query": {"range": {"n": {"lt": 9, "gte": 1}}}}'
                  user: exporter
                  password: ${env:PASSWORD}
                  caCertificate: ca.pem
                """);

        var server = new SearchSettings.Server(
                Product.ELASTICSEARCH,
                List.of(URI.create("https://a.example:9200"), URI.create("https://b.example/search")),
                "exporter",
                new Secret(Secret.Origin.ENV, "PASSWORD"),
                null,
                null,
                new SearchSettings.Tls(folder.resolve("ca.pem"), null, null, null, null));
        assertThat(export.source())
                .isEqualTo(new SearchSettings(
                        server, "logs-*,-logs-old,events", "{\"range\":{\"n\":{\"gte\":1,\"lt\":9}}}"));
        assertThat(export.deletes()).isEqualTo(Export.Deletes.UNSET);
        assertThat(export.readers()).isEqualTo(4);
    }

    @Test
    void readsElasticCloud() {
        String id = Base64.getEncoder().encodeToString("eu.example:9243$abc$kibana".getBytes(UTF_8));
        var source = (SearchSettings)
                read(DESTINATION + """
                source:
                  type: elasticsearch
                  cloudId: shop:%s
                  index: logs
                  apiKey: ${keychain:cloud}
                  caFingerprint: %sAB
                """.formatted(id, "AB:".repeat(31))).source();

        assertThat(source.server().urls()).containsExactly(URI.create("https://abc.eu.example:9243"));
        assertThat(source.server().apiKey()).isEqualTo(new Secret(Secret.Origin.KEYCHAIN, "cloud"));
        assertThat(source.server().tls().caFingerprint()).isEqualTo("ab".repeat(32));
    }

    @Test
    void readsFilesAndFieldRules() {
        Export export = read(DESTINATION + """
                source: {type: file, path: dumps/*.jsonl}
                key: id
                fields:
                  include: [id, customer]
                  exclude: customer.*.card
                  hash: [_id, "`e.mail`"]
                  hashKey: ${file:key.txt}
                  rename: {customer.şehir: city}
                  types: {total: numeric, tags: "array<string>", marks: repeated integer}
                  new: extra
                """);

        assertThat(export.source()).isEqualTo(new FileSettings(folder, "dumps/*.jsonl"));
        assertThat(export.fields())
                .isEqualTo(new FieldRules(
                        paths("id", "customer"),
                        paths("customer.*.card"),
                        List.of(FieldPath.ID, FieldPath.of("e.mail")),
                        new Secret(Secret.Origin.FILE, folder.resolve("key.txt").toString()),
                        Map.of(FieldPath.of("customer", "şehir"), "city"),
                        Map.of(
                                FieldPath.of("total"), new FieldRules.TypeOverride(ColumnType.NUMERIC, false),
                                FieldPath.of("tags"), new FieldRules.TypeOverride(ColumnType.STRING, true),
                                FieldPath.of("marks"), new FieldRules.TypeOverride(ColumnType.INT64, true)),
                        FieldRules.NewFields.EXTRA));
    }

    @Test
    void readsBigQuery() {
        Export export = read(SOURCE + """
                destination:
                  type: bigquery
                  table: dwh.raw.orders
                  mode: merge
                  location: EU
                  billingProject: payer
                  workDataset: other.work
                  partition: {column: at, by: month}
                  cluster: [shop, _key]
                  maxBytesBilled: 10GB
                  credentials: none
                  endpoint: http://localhost:9050
                  storageEndpoint: private.example:443
                """);

        assertThat(export.destination())
                .isEqualTo(new BigQuerySettings(
                        "dwh",
                        "raw",
                        "orders",
                        Destination.Mode.MERGE,
                        "EU",
                        "payer",
                        "other",
                        "work",
                        new Destination.Partitioning("at", "MONTH"),
                        List.of("shop", "_key"),
                        10_000_000_000L,
                        new GoogleLogin.None(),
                        URI.create("http://localhost:9050"),
                        URI.create("https://private.example:443")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "table: 'dwh:raw.orders'",
                "table: '`dwh.raw.orders`'",
                "project: dwh, table: raw.orders",
                "project: dwh, dataset: raw, table: orders",
                "dataset: dwh.raw, table: orders",
                "table: '${env:PROJECT}.${env:DATASET}.orders'"
            })
    void readsATableInAnySpelling(String keys) {
        environment.putAll(Map.of("PROJECT", "dwh", "DATASET", "raw"));
        assertThat(read(SOURCE + "destination: {type: bigquery, " + keys + "}")
                        .destination()
                        .identity())
                .isEqualTo("bigquery dwh.raw.orders");
    }

    @Test
    void putsItsOwnKeysOverAConnectionsWhosePathsStartAtTheHome() throws IOException {
        connections("local: {type: duckdb, path: shop.duckdb, mode: merge}");

        assertThat(read(SOURCE + "destination: {connection: local, table: raw.orders, mode: replace}")
                        .destination())
                .isEqualTo(new DuckDbSettings(
                        home().folder().resolve("shop.duckdb"), "raw", "orders", Destination.Mode.REPLACE));
    }
}
