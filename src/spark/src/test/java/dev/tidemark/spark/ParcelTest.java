package dev.tidemark.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.elasticsearch.client.SearchSettings;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.Unattended;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParcelTest {
    private static final String TABLE = "\ndestination: {type: bigquery, table: shop-dwh.raw.orders}\n";
    private static final String INDEX = "source: {type: elasticsearch, url: 'https://search.example', index: orders";

    @TempDir
    Path folder;

    @TempDir
    Path sent;

    @ParameterizedTest
    @ValueSource(
            strings = {
                """
            source:
              type: firestore
              project: ${env:PROJECT}
              collection: shops/{shop}/orders
              credentials: key.json
              where: [[total, ">", 1.5], [tags, array-contains-any, [gift, 7, true]], [note, ==, null], [at, "<", {timestamp: 2025-01-01}]]
            cursor: {field: meta.at, kind: iso, lookback: 5m}
            key: [number]
            deleted: {field: state, equals: [gone, 3]}
            fields: {exclude: [card], hash: [email], hashKey: "${keychain:pepper}", rename: {a.b: c}, types: {d: STRING}}
            transform: {url: "https://rewrite.example", bearer: "${env:TOKEN}"}
            after: [SELECT 1]
            staging: gs://bucket/folder
            destination: {type: bigquery, table: shop-dwh.raw.orders, partition: {column: at, by: day}, cluster: [c]}
            """,
                """
            source: {type: firestore, project: shop-prod, collectionGroup: orders}
            destination: {type: bigquery, table: shop-dwh.raw.orders, layout: firebase}
            """,
                INDEX + ", query: {term: {a: 1}}, apiKey: '${file:key}', caCertificate: ca.pem}" + TABLE,
                "source: {type: file, path: '*.jsonl'}\nkey: id" + TABLE,
                """
            source: {type: bigquery, parentProject: shop-dwh, query: SELECT 1, materializationDataset: scratch}
            destination: {type: files, uri: "s3://lake/{date}/", accessKeyId: "${env:A}", secretAccessKey: "${env:B}"}
            """,
                """
            source: {type: bigquery, parentProject: shop-dwh, table: raw.orders, fields: [a], materializationDataset: scratch}
            destination: {type: files, uri: out, format: csv, delimiter: tab}
            """
            })
    void settingsArriveAsTheyWereRead(String yaml) {
        Job job = read(yaml);

        assertThat(Parcel.of(job).open(sent)).isEqualTo(job);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                INDEX + ", user: me, password: hunter2}" + TABLE,
                INDEX + "}\nfields: {hash: [email], hashKey: hunter2}" + TABLE,
                INDEX + "}\ntransform: {url: 'https://rewrite.example', bearer: hunter2}" + TABLE,
                INDEX + "}\ndestination: {type: bigquery, table: shop-dwh.raw.t, credentials: '{\"key\": \"hunter2\"}'}"
            })
    void aSecretInPlainTextIsRefused(String yaml) {
        Job job = read(yaml);

        assertThatThrownBy(() -> Parcel.of(job))
                .isInstanceOf(TidemarkException.class)
                .hasMessageContaining("plain text")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void theWebhookAndTheScheduleStayWithTheDriver() {
        Job job = read(INDEX + "}\nwebhook: https://chat.example/token\nschedule: {run: every 15m}" + TABLE);

        assertThat(Parcel.of(job).open(sent).unattended()).isEqualTo(Unattended.NONE);
    }

    @Test
    void sentFilesStandInOnlyForThoseThatAreMissing() throws IOException {
        Parcel parcel = Parcel.of(read(INDEX + ", apiKey: '${file:key}', caCertificate: ca.pem}" + TABLE));
        Files.createFile(sent.resolve("key"));
        Files.createFile(sent.resolve("ca.pem"));

        assertThat(server(parcel).apiKey().text()).isEqualTo(sent.resolve("key").toString());
        assertThat(server(parcel).tls().caCertificate()).isEqualTo(sent.resolve("ca.pem"));

        Files.createFile(folder.resolve("ca.pem"));
        assertThat(server(parcel).tls().caCertificate()).isEqualTo(folder.resolve("ca.pem"));
    }

    private SearchSettings.Server server(Parcel parcel) {
        return ((SearchSettings) parcel.open(sent).asExport().source()).server();
    }

    private Job read(String yaml) {
        return new ExportReader(new Home(folder), Map.of("PROJECT", "shop-prod"))
                .readJob(yaml, folder.resolve("orders.yaml"));
    }
}
