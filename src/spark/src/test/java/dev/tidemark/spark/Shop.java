package dev.tidemark.spark;

import static dev.tidemark.testkit.google.GoogleServer.PROJECT;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.wiring.JobEngine;
import dev.tidemark.testkit.FaultProxy;
import dev.tidemark.testkit.data.Orders;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.s3.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The services around the cluster, and export files for them. An export's table has the export's name. */
final class Shop implements AutoCloseable {
    static final int DOCUMENTS = 2_000;
    static final int BATCHES = 8;
    static final int READERS = 3;
    static final String BUCKET = "gs://staging/spark";

    /** The driver's differs from the workers', which shows whose variable a request used. */
    static final String DRIVERS_KEY = "ZHJpdmVyOnNlY3JldC0x";

    static final String WORKERS_KEY = "d29ya2VyOnNlY3JldC0y";
    static final String HASH_KEY = "pepper-that-nobody-may-see";

    static final String TOKEN = "token-that-nobody-may-see";

    final GoogleServer google = GoogleServer.shared();
    final FaultProxy elasticsearch;

    /** Answers in place of Google's sign-in and of a chat. */
    final FaultProxy web = FaultProxy.to(google.endpoint().toString());

    private final FirestoreServer firestore = FirestoreServer.shared();
    private final S3Server s3 = S3Server.shared();
    private final Path folder;

    Shop(Path folder) throws IOException, GeneralSecurityException {
        this.folder = Files.createDirectories(folder);
        ElasticsearchServer server = ElasticsearchServer.shared();
        server.createIndex(
                "orders",
                "{\"mappings\": {\"dynamic\": false, \"properties\": {\"updatedAt\": {\"type\": \"date\"}}}}");
        // Names outside ASCII need a library's resources, which have to move with its classes.
        server.bulk("orders", DOCUMENTS, number -> Orders.json(number).replace("\"city\"", "\"şehir名\""));
        elasticsearch = FaultProxy.to(server.endpoint());
        Files.writeString(folder.resolve("pepper"), HASH_KEY);
        Files.writeString(folder.resolve("google.json"), serviceAccount());
        web.on("/token").always().answer(200, Json.write(Map.of("access_token", TOKEN, "expires_in", 3600)));
        web.on("/chat").always().answer(200, "{}");
    }

    static Map<String, String> variables(String apiKey) {
        return Map.of("SEARCH_KEY", apiKey, "S3_ID", S3Server.ACCESS_KEY, "S3_SECRET", S3Server.SECRET_KEY);
    }

    Path fromElasticsearch(String name, String keyVariable) throws IOException {
        return export(
                name,
                BUCKET,
                "{type: elasticsearch, url: '%s', index: orders, apiKey: '${env:%s}'}"
                        .formatted(elasticsearch.endpoint(), keyVariable));
    }

    /** From a project of its own. */
    Path fromFirestore(String name, String staging) throws IOException {
        project(name).generateOrders("orders", DOCUMENTS);
        return export(
                name,
                staging,
                "{type: firestore, project: shop-%s, collection: orders, emulator: '%s'}"
                        .formatted(name, firestore.hostAndPort()));
    }

    Project project(String export) {
        return firestore.project("shop-" + export);
    }

    /** Acts when the first file after the plan is stored, so while some batches are read and others have not begun. */
    void onceStaging(String export, Runnable action) {
        google.inject(Fault.on(Call.OBJECT_INSERT)
                .containing("spark/" + export + "-")
                .after(1)
                .before(action));
    }

    void stallOneStream() {
        google.inject(Fault.on(Call.READ_ROWS).stallStream(1));
    }

    Path unload(String name, String table) throws IOException {
        return Files.writeString(folder.resolve(name + ".yaml"), """
                source:
                  {type: bigquery, parentProject: %s, credentials: none, endpoint: '%s', storageEndpoint: '%s',
                   query: SELECT * FROM raw.%s, materializationDataset: scratch, maxParallelism: 4}
                destination:
                  {type: files, uri: 's3://lake/%s/', endpoint: '%s', region: us-east-1,
                   accessKeyId: '${env:S3_ID}', secretAccessKey: '${env:S3_SECRET}'}
                """.formatted(
                        PROJECT, google.endpoint(), google.storageEndpoint(), table, name, s3.endpoint()));
    }

    RunSummary onOneMachine(Path export, Consumer<RunEvent> listener) {
        Map<String, String> variables = new HashMap<>(variables(DRIVERS_KEY));
        variables.put("TIDEMARK_HOME", folder.resolve("laptop").toString());
        Home home = Home.find(variables);
        return JobEngine.of(
                        new ExportReader(home, variables).readJob(export),
                        home,
                        new Secrets(variables, entry -> Optional.empty()),
                        ImpatientMain.BACKOFF)
                .run(RunOptions.DEFAULT, listener);
    }

    /** Without the two columns that tell when the run was. */
    List<Map<String, Object>> rows(String table) {
        return google.query("SELECT * EXCEPT (_read_at, _inserted_at) FROM raw." + table + " ORDER BY _key");
    }

    /** The rows of every file in the unload's folder, as a reader who ignores the manifest would find them. */
    List<String> unloaded(String name) throws IOException, SQLException {
        Path copies = Files.createTempDirectory(folder, name);
        for (String key : s3.objects(S3Server.BUCKET)) {
            if (key.startsWith(name + "/")) {
                Files.write(copies.resolve(key.replace('/', '-')), s3.object(S3Server.BUCKET, key));
            }
        }
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
                PreparedStatement query =
                        duck.prepareStatement("SELECT CAST(t AS VARCHAR) FROM read_parquet(?) t ORDER BY 1")) {
            query.setString(1, copies + "/*.parquet");
            List<String> rows = new ArrayList<>();
            try (ResultSet result = query.executeQuery()) {
                while (result.next()) {
                    rows.add(result.getString(1));
                }
            }
            return rows;
        }
    }

    @Override
    public void close() {
        elasticsearch.close();
        web.close();
    }

    private String serviceAccount() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        String key = Base64.getEncoder()
                .encodeToString(generator.generateKeyPair().getPrivate().getEncoded());
        return Json.write(Map.of(
                "type",
                "service_account",
                "project_id",
                PROJECT,
                "client_id",
                "1",
                "client_email",
                "tidemark@" + PROJECT + ".iam.gserviceaccount.com",
                "private_key_id",
                "1",
                "private_key",
                "-----BEGIN PRIVATE KEY-----\n" + key + "\n-----END PRIVATE KEY-----\n",
                "token_uri",
                web.endpoint() + "/token"));
    }

    private Path export(String name, String staging, String source) throws IOException {
        return Files.writeString(folder.resolve(name + ".yaml"), """
                source: %s
                cursor: updatedAt
                fields: {hash: [receipt], hashKey: '${file:pepper}'}
                staging: %s
                batch: {documents: %s}
                readers: %s
                destination: {type: bigquery, table: %s.raw.%s, credentials: google.json, endpoint: '%s'}
                webhook: %s/chat
                """.formatted(
                source, staging, DOCUMENTS / BATCHES, READERS, PROJECT, name, google.endpoint(), web.endpoint()));
    }
}
