package dev.tidemark.internal.connector.bigquery;

import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CheckReport.Outcome;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.settings.Destination.Partitioning;
import dev.tidemark.internal.spi.warehouse.TableOptions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** In a dataset with a default expiration. */
class ExpirationTest extends StandInFixture {
    private static final Duration LIFE = Duration.ofDays(90);

    @Test
    void aPlainRenameLosesAnOldTable() {
        makeOldTable();
        warehouse.execute(warehouse.dialect().rename(target, "backup"));
        assertThat(server.tables("raw")).isEmpty();
    }

    @Test
    void aBackupOfAnOldTableStays() {
        makeOldTable();
        warehouse.keepAs(target, "backup");
        createTarget(N);
        warehouse.keepAs(target, "backup");
        server.advanceClock(LIFE.multipliedBy(2));
        assertThat(server.tables("raw")).containsExactly("backup", "orders");
        assertThat(numbers(target.sibling("backup"))).containsExactly(1L);
    }

    @Test
    void aBackupThatStoppedAfterItsCopyIsFinishedWithTheRowsSince() {
        makeOldTable();
        server.deny("bigquery.tables.delete");
        assertFails(Kind.NEEDS_FIX, () -> warehouse.keepAs(target, "backup"));
        server.allow("bigquery.tables.delete");
        server.execute("INSERT raw.orders VALUES (2)");

        warehouse.keepAs(target, "backup");
        assertThat(server.tables("raw")).containsExactly("backup");
        assertThat(numbers(target.sibling("backup"))).containsExactly(1L, 2L);
    }

    @Test
    void aTableIsNotDroppedWhileItsCopyMissesStreamedRows() {
        makeOldTable();
        server.markStreamed("raw", "orders");
        assertFails(Kind.UNAVAILABLE, () -> warehouse.keepAs(target, "backup")).contains("streamed into");
        assertThat(numbers(target)).containsExactly(1L);
    }

    @Test
    void onlyStagingTablesExpire() {
        server.setDefaultExpiration("raw", LIFE);
        createTarget(N);
        createStaging(N);
        warehouse.defineView(target.sibling("latest"), "SELECT * FROM " + sql(target), "");
        warehouse.execute("CREATE TABLE state AS SELECT 1 AS n");
        warehouse.retain(warehouse.work("state"));
        server.advanceClock(LIFE.multipliedBy(2));
        assertThat(server.tables("raw")).containsExactly("latest", "orders", "state");
    }

    @Test
    void aTargetLosesTheExpirationThatItInherited() {
        server.setDefaultExpiration("raw", LIFE);
        server.execute("CREATE TABLE raw.orders AS SELECT 1 AS n");
        warehouse.prepare();
        server.advanceClock(LIFE.multipliedBy(2));
        assertThat(server.tables("raw")).containsExactly("orders");
    }

    @Test
    void anExpirationThatItsOwnerChoseStaysAndIsReported() {
        server.setDefaultExpiration("raw", LIFE);
        server.execute("CREATE TABLE raw.orders (n INT64) OPTIONS (expiration_timestamp = TIMESTAMP '2999-01-01')");
        warehouse.prepare();
        assertThat(warnings()).singleElement().asString().contains("2999-01-01");
    }

    @Test
    void onlyThePartitionsOfAnotherToolsTableExpire() {
        server.setDefaultPartitionExpiration("raw", LIFE);
        server.execute("CREATE TABLE raw.orders (seen TIMESTAMP) PARTITION BY DATE(seen)");
        assertThat(warnings()).singleElement().asString().contains("partitions", "90 days");

        warehouse.drop(target);
        warehouse.create(
                target,
                List.of(Column.of("seen", ColumnType.TIMESTAMP)),
                new TableOptions(new Partitioning("seen", "DAY"), List.of()));
        assertThat(warnings()).isEmpty();
    }

    private void makeOldTable() {
        server.execute("CREATE TABLE raw.orders AS SELECT 1 AS n");
        server.advanceClock(LIFE.multipliedBy(2));
        server.setDefaultExpiration("raw", LIFE);
    }

    private List<String> warnings() {
        return warehouse.check(null).stream()
                .filter(finding -> finding.outcome() == Outcome.WARNING)
                .map(Finding::detail)
                .toList();
    }
}
