package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.google.LoggedJob;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a run refuses before it reads its source, and what it keeps when something fails. */
class SafeguardsTest {
    private static final RunOptions RELOAD = RunOptions.DEFAULT.withReload(true);

    private final GoogleServer google = GoogleServer.shared();
    private Rig rig;

    @BeforeEach
    void fillTable(@TempDir Path folder) {
        google.reset();
        rig = new Rig(Rig.Into.BIGQUERY, folder);
        rig.lines("{'id':1,'email':'a@example.com','n':1}", "{'id':2,'email':'b@example.com','n':2}");
    }

    @AfterEach
    void closeRig() {
        google.reset();
        rig.close();
    }

    @Test
    void anotherHashKeyIsRefusedEvenAtAReloadUnlessItIsAskedFor() {
        rig.settings = "fields: {hash: [email], hashKey: '${file:key.txt}'}";
        rig.write("key.txt", "the-right-key-for-this-table");
        rig.run();
        List<Object> hashes = rig.values("SELECT email FROM orders");

        rig.write("key.txt", "the-rihgt-key-for-this-table");
        for (RunOptions options : List.of(RunOptions.DEFAULT, RELOAD)) {
            assertThat(rig.refusal(options)).contains("hashKey", "--new-hash-key");
        }
        assertThat(rig.tables()).noneMatch(name -> name.contains("backup"));

        rig.run(RELOAD.withNewHashKey(true));
        assertThat(rig.values("SELECT email FROM orders")).hasSize(2).doesNotContainAnyElementsOf(hashes);
        assertThat(rig.run().published()).isZero();
    }

    @Test
    void aTableThatWasStreamedIntoRefusesBeforeTheSourceIsRead() {
        rig.run();
        rig.table = "merged";
        rig.destination = "mode: merge";
        rig.run();
        google.markStreamed(rig.dataset, "orders");
        google.markStreamed(rig.dataset, "merged");
        rig.lines("{'id':1,'n':1.5}", "{'id':2,'n':2}");

        assertRefusedUnread(RunOptions.DEFAULT, "stream");
        rig.table = "orders";
        rig.destination = "";
        assertRefusedUnread(RELOAD, "stream");
        assertRefusedUnread(RunOptions.DEFAULT, "stream");

        rig.lines("{'id':1,'n':3}", "{'id':2,'n':2}");
        assertThat(rig.run().published()).as("rows can still be added").isEqualTo(2);
    }

    @Test
    void aTableWithARowAccessPolicyIsNotReplacedByOneWithout() {
        rig.run();
        google.addRowAccessPolicy(rig.dataset, "orders");

        assertRefusedUnread(RELOAD, "has row access policies");
        rig.settings = "fields: {rename: {n: m}}";
        assertThatThrownBy(() -> Stored.migrate(rig)).hasMessageContaining("has row access policies");

        rig.settings = "";
        rig.lines("{'id':1,'email':'a@example.com','n':3}", "{'id':2,'email':'b@example.com','n':2}");
        assertThat(rig.run().published()).as("runs go on").isEqualTo(1);
    }

    @Test
    void aSandboxRefusesBeforeTheSourceIsRead() {
        google.becomeSandbox();

        assertRefusedUnread(RunOptions.DEFAULT, "free tier");
    }

    @Test
    void nothingOfATableExpiresByItsDatasetsDefault() {
        google.setDefaultExpiration(rig.dataset, Duration.ofDays(1));
        rig.run();
        google.advanceClock(Duration.ofDays(2));
        rig.run(RELOAD);
        google.advanceClock(Duration.ofDays(2));

        assertThat(rig.tables())
                .hasSize(4)
                .contains("orders", "orders_latest", "_tidemark_orders")
                .anyMatch(name -> name.startsWith("orders_backup_"));
    }

    @Test
    void aRepairKeepsItsCountsWhenTheSqlAfterItFails() {
        rig.run();
        rig.lines("{'id':1,'n':5}", "{'id':3,'n':3}");
        rig.settings = "after: DELETE FROM missing WHERE TRUE";

        assertThatThrownBy(() -> rig.tidemark().repair(false, rig.events::add))
                .hasMessageContaining("The rows were published");

        VerifySummary counts =
                Iterables.getOnlyElement(rig.events(RunEvent.Compared.class)).summary();
        assertThat(List.of(counts.missing(), counts.stale(), counts.deleted(), counts.repaired()))
                .containsExactly(1L, 1L, 1L, 3L);
        assertThat(rig.staged()).isEmpty();
    }

    @Test
    void aRunThatFindsNothingNewIsBilledNothing() {
        rig.run();
        int earlier = google.jobs().size();

        rig.run();

        assertThat(google.jobs().stream().skip(earlier))
                .allMatch(
                        job -> job.type() == LoggedJob.Type.QUERY && !job.sql().contains(rig.dataset));
    }

    private void assertRefusedUnread(RunOptions options, String cause) {
        RunSummary refused = rig.attempt(options);
        assertThat(refused.failure().problem()).containsIgnoringCase(cause);
        assertThat(refused.read()).isZero();
    }

    @Test
    void aTableWhosePartitionsExpireIsMigratedAcrossTheTopOfAnHour() {
        rig.run();
        rig.settings = "fields: {rename: {n: m}}";
        AtomicInteger hours = new AtomicInteger();
        Rig.Tap hourly = (method, arguments, call) -> method.equals("describe")
                ? ((Optional<?>) call.get())
                        .map(TableInfo.class::cast)
                        .map(table -> new TableInfo(
                                table.view(),
                                table.description(),
                                table.columns(),
                                table.filterColumn(),
                                table.layoutColumns(),
                                table.defaulted(),
                                table.rows(),
                                table.bytes(),
                                TableInfo.expiring(
                                        table.revision(),
                                        Instant.EPOCH.plus(Duration.ofHours(hours.incrementAndGet()))),
                                table.streamed()))
                : call.get();

        rig.engine("home", hourly).migrate(rig.tidemark().previewMigration(), event -> {});

        assertThat(rig.values("SELECT m FROM orders ORDER BY 1")).containsExactly(1L, 2L);
    }
}
