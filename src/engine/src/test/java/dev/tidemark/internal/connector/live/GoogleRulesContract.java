package dev.tidemark.internal.connector.live;

import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.DatasetInfo;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatistics;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.TableId;
import dev.tidemark.Tidemark;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.spi.warehouse.TableChange;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.WarehouseFixture;
import dev.tidemark.internal.support.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Rules that only BigQuery has, and that the stand-in has from Google's documentation. The dataset is still to be made. */
abstract class GoogleRulesContract extends WarehouseFixture {
    abstract BigQuery client();

    /** Those settings of an unload's source that say where BigQuery is and how to sign in. */
    abstract Map<String, Object> connection();

    /** Streams a row with an {@code n} of 1 into the target. */
    abstract void streamOneRow();

    abstract String location();

    @Test
    void anUnloadReadsATableAndAQuery() throws IOException {
        createTarget(N);
        warehouse.transact(fresh(), List.of(insert(1), insert(2), insert(3)));
        assertThat(unload("table", target.project() + "." + target.dataset() + "." + target.table()))
                .isEqualTo(3);
        assertThat(unload("query", "SELECT n FROM " + sql(target) + " WHERE n > 1"))
                .isEqualTo(2);
    }

    @Test
    void neitherATableNorItsBackupTakesTheDefaultExpiration() {
        client().create(DatasetInfo.newBuilder(target.project(), target.dataset())
                .setLocation(location())
                .setDefaultTableLifetime(Duration.ofHours(2).toMillis())
                .build());
        warehouse.requireWritable(Set.of(TableChange.RENAME));
        createTarget(N);
        warehouse.execute(insert(1));
        assertThat(expiration(target)).isNull();

        warehouse.keepAs(target, "backup");

        assertThat(warehouse.describe(target)).isEmpty();
        assertThat(expiration(target.sibling("backup"))).isNull();
        assertThat(numbers(target.sibling("backup"))).containsExactly(1L);
    }

    @Test
    void aStreamedTableRefusesChangesInWordsThatAreUnderstood() {
        createTarget(N);
        streamOneRow();
        await().pollDelay(Duration.ZERO)
                .atMost(Duration.ofMinutes(3))
                .until(() -> warehouse.describe(target).orElseThrow().streamed());

        List<Runnable> changes = List.of(
                () -> warehouse.requireWritable(Set.of(TableChange.REWRITE)),
                () -> warehouse.transact(fresh(), List.of("DELETE FROM " + sql(target) + " WHERE n = 1")),
                () -> warehouse.execute(warehouse.dialect().widen(target, "n")),
                () -> warehouse.keepAs(target, "backup"));
        changes.forEach(change -> assertFails(Kind.UNAVAILABLE, change::run).contains("Stop what streams"));
        warehouse.transact(fresh(), List.of(insert(2)));
        assertThat(numbers(target)).containsExactly(1L, 2L);
    }

    /** The cost of a fold in mode append rests on this. */
    @Test
    void aTableBehindAFalseFilterIsNotRead() {
        createTarget(N);
        createStaging(N);
        warehouse.execute(insert(1));
        fillStaging("{'n':1}", "{'n':2}");
        String newRows = "SELECT s.n FROM " + sql(staging) + " s LEFT JOIN (SELECT n FROM " + sql(target)
                + " WHERE TRUE AND %s) t ON s.n = t.n WHERE t.n IS NULL";

        assertThat(processed(newRows.formatted("TRUE"))).isEqualTo(3 * Long.BYTES);
        assertThat(processed(newRows.formatted("FALSE"))).isEqualTo(2 * Long.BYTES);
    }

    private long processed(String query) {
        JobStatistics.QueryStatistics statistics = client().create(JobInfo.of(
                        QueryJobConfiguration.newBuilder(query).setDryRun(true).build()))
                .getStatistics();
        return statistics.getTotalBytesProcessed();
    }

    private Long expiration(TableName table) {
        return client().getTable(TableId.of(table.project(), table.dataset(), table.table()))
                .getExpirationTime();
    }

    private long unload(String kind, String selection) throws IOException {
        Map<String, Object> source = new HashMap<>(connection());
        source.putAll(Map.of(
                "type",
                "bigquery",
                "parentProject",
                target.project(),
                "materializationDataset",
                target.dataset(),
                kind,
                selection));
        Path file = Files.writeString(
                folder.resolve(kind + ".yaml"),
                Json.write(Map.of("source", source, "destination", Map.of("uri", kind))));
        RunSummary summary = Tidemark.open(
                        file, Map.of("TIDEMARK_HOME", folder.resolve("home").toString()))
                .run();
        assertThat(summary.failure()).isNull();
        return summary.published();
    }
}
