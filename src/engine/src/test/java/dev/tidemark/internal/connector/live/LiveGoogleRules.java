package dev.tidemark.internal.connector.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.InsertAllRequest;
import com.google.cloud.bigquery.TableId;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class LiveGoogleRules extends GoogleRulesContract {
    private final RealProject real = new RealProject(System.getProperties());

    @BeforeAll
    static void failOnceWithoutSettings() {
        RealProject.require(System.getProperties());
    }

    @Test
    void aSandboxIsRecognised() {
        String sandbox = System.getProperty("live.sandbox", "");
        assumeFalse(sandbox.isBlank(), "live.sandbox names no project");
        Properties settings = (Properties) System.getProperties().clone();
        settings.setProperty("live.project", sandbox);
        try (Warehouse unbilled = new RealProject(settings).warehouse()) {
            assertThat(unbilled.check(null)).extracting(Finding::code).contains("billing_not_enabled");
        }
    }

    @Override
    protected Warehouse open() {
        return real.warehouse();
    }

    @Override
    BigQuery client() {
        return real.bigQuery();
    }

    @Override
    Map<String, Object> connection() {
        return real.connection();
    }

    @Override
    void streamOneRow() {
        InsertAllRequest row = InsertAllRequest.newBuilder(TableId.of(target.dataset(), target.table()))
                .addRow(Map.of("n", 1))
                .build();
        assertThat(client().insertAll(row).getInsertErrors()).isEmpty();
    }

    @Override
    String location() {
        return real.location();
    }

    @AfterEach
    void clean() {
        real.removeDataset();
    }
}
