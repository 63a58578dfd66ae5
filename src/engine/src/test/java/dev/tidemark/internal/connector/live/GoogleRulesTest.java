package dev.tidemark.internal.connector.live;

import com.google.cloud.NoCredentials;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryOptions;
import dev.tidemark.internal.connector.google.Local;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.testkit.google.GoogleServer;
import java.util.Map;

/** The live cases against the stand-in, so that they are known to run. */
class GoogleRulesTest extends GoogleRulesContract {
    private final GoogleServer server = GoogleServer.shared();
    private final Local settings = new Local(server.endpoint());

    GoogleRulesTest() {
        server.reset();
        settings.dataset = "fresh";
        settings.workDataset = "fresh";
        settings.location = location();
    }

    @Override
    protected Warehouse open() {
        return settings.warehouse();
    }

    @Override
    BigQuery client() {
        return BigQueryOptions.newBuilder()
                .setProjectId(GoogleServer.PROJECT)
                .setCredentials(NoCredentials.getInstance())
                .setHost(server.endpoint().toString())
                .build()
                .getService();
    }

    @Override
    Map<String, Object> connection() {
        return Map.of(
                "credentials",
                "none",
                "endpoint",
                server.endpoint().toString(),
                "storageEndpoint",
                server.storageEndpoint().toString());
    }

    @Override
    void streamOneRow() {
        server.execute(insert(1));
        server.markStreamed(target.dataset(), target.table());
    }

    @Override
    String location() {
        return "europe-west3";
    }
}
