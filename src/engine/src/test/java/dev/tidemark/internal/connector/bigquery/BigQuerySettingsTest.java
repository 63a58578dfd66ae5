package dev.tidemark.internal.connector.bigquery;

import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.settings.Destination.Partitioning;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableOptions;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.google.LoggedJob;
import dev.tidemark.testkit.google.LoggedRequest;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BigQuerySettingsTest extends StandInFixture {
    @Test
    void openingMakesNoCallAndReadingWritesNothing() {
        assertThat(server.requests()).isEmpty();
        warehouse.requireUsable();
        warehouse.now();
        warehouse.describe(target);
        assertThat(server.requests()).isNotEmpty().noneMatch(LoggedRequest::writes);
    }

    @Test
    void workTablesAndJobsGoWhereTheSettingsSay() {
        server.createDataset("other-project", "work", "US");
        server.createDataset("paying-project", "unused", "US");
        settings.workProject = "other-project";
        settings.workDataset = "work";
        settings.billingProject = "paying-project";
        reopen();

        createTarget(N);
        createStaging(N);
        fillStaging("{'n':1}");
        warehouse.transact(fresh(), List.of("INSERT INTO orders (n) SELECT n FROM " + sql(staging)));

        assertThat(numbers(target)).containsExactly(1L);
        assertThat(server.tables("raw")).containsExactly("orders");
        assertThat(server.tables("other-project.work")).containsExactly(staging.table());
        assertThat(server.jobs()).extracting(LoggedJob::project).containsOnly("paying-project");
    }

    @Test
    void aMissingDatasetIsCreatedOnlyWhenALocationIsGiven() {
        settings.dataset = "fresh";
        settings.workDataset = "work";
        reopen();
        assertFails(Kind.NEEDS_FIX, warehouse::prepare).contains("demo-tidemark.fresh does not exist", "set location");
        assertThat(server.requests()).noneMatch(LoggedRequest::writes);

        settings.location = "asia-south1";
        reopen();
        server.deny("bigquery.datasets.create");
        assertFails(Kind.NEEDS_FIX, warehouse::prepare).contains("bigquery.datasets.create", "on its project");
        server.allow("bigquery.datasets.create");
        createTarget(N);
        createStaging(N);
        fillStaging("{'n':1}");

        assertThat(server.tables("fresh")).containsExactly("orders");
        assertThat(server.jobs()).extracting(LoggedJob::location).containsOnly("asia-south1");
    }

    @Test
    void jobsFollowTheDatasetsLocationWithoutASetting() {
        server.createDataset(GoogleServer.PROJECT, "mumbai", "asia-south1");
        settings.dataset = "mumbai";
        settings.workDataset = "mumbai";
        reopen();
        createStaging(N);
        fillStaging("{'n':1}");
        assertThat(numbers(staging)).containsExactly(1L);
    }

    @Test
    void aLocationMustBeTheDatasetsInAnyLetterCase() {
        settings.location = "us";
        open().prepare();
        settings.location = "EU";
        assertFails(Kind.NEEDS_FIX, open()::prepare).contains("is in US, but location says EU");
    }

    @Test
    void aWrongProjectIsNamed() {
        settings.project = "misspelt";
        assertFails(Kind.NEEDS_FIX, open()::requireUsable).contains("misspelt", "project");
    }

    @Test
    void aQueryAboveMaxBytesBilledIsRefused() {
        createStaging(N);
        fillStaging("{'n':1}");
        settings.maxBytesBilled = 1L;
        reopen();
        assertFails(Kind.NEEDS_FIX, () -> numbers(staging)).contains("maxBytesBilled");
        assertFails(
                        Kind.NEEDS_FIX,
                        () -> warehouse.transact(fresh(), List.of("DELETE FROM " + sql(staging) + " WHERE n = 1")))
                .contains("maxBytesBilled");

        settings.maxBytesBilled = 100_000_000L;
        reopen();
        assertThat(numbers(staging)).containsExactly(1L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HOUR", "DAY", "MONTH", "YEAR"})
    void aTableIsPartitionedAndClustered(String by) {
        List<Column> columns =
                List.of(N, Column.of("seen", ColumnType.TIMESTAMP), Column.of("shop", ColumnType.STRING));
        warehouse.create(target, columns, new TableOptions(new Partitioning("seen", by), List.of("shop", "n")));

        TableInfo info = warehouse.describe(target).orElseThrow();
        assertThat(info.layoutColumns()).containsExactly("seen", "shop", "n");
        assertThat(info.filterColumn()).isNull();
    }

    @Test
    void aClusterColumnOfTheWrongTypeIsNamed() {
        List<Column> columns = List.of(Column.of("price", ColumnType.FLOAT64));
        assertFails(Kind.NEEDS_FIX, () -> warehouse.create(target, columns, new TableOptions(null, List.of("price"))))
                .contains("price");
    }

    @Test
    void aRequiredPartitionFilterIsSeen() {
        server.execute("CREATE TABLE raw.orders (seen TIMESTAMP) PARTITION BY DATE(seen)"
                + " OPTIONS (require_partition_filter = true)");
        assertThat(warehouse.describe(target).orElseThrow().filterColumn()).isEqualTo("seen");
    }

    @Test
    void aStagingTableExpiresByBigQuerysClock() {
        server.setClockOffset(Duration.ofDays(30));
        assertThat(warehouse.now()).isCloseTo(server.now(), within(1, ChronoUnit.HOURS));
        createStaging(N);

        server.advanceClock(Duration.ofDays(1));
        assertThat(warehouse.describe(staging)).isPresent();
        server.advanceClock(Duration.ofDays(2));
        assertThat(warehouse.describe(staging)).isEmpty();
    }

    @Test
    void loadsArePacedWithinTheQuotasOfATable() {
        double scale = 1000.0 / retries().scaled(Duration.ofSeconds(1)).toMillis();
        int jobs = 0;
        for (double seconds = 0; seconds < Duration.ofDays(1).toSeconds(); jobs++) {
            double gap = warehouse.loadGap(jobs).toMillis() * scale / 1000;
            assertThat(gap).isGreaterThan(10.0 / 4);
            seconds += gap;
        }
        assertThat(jobs).isLessThan(1500);
    }
}
