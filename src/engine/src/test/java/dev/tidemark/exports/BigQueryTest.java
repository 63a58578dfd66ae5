package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.api.CheckReport;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.google.LoggedJob;
import dev.tidemark.testkit.google.LoggedRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole runs with the settings and faults that only BigQuery has, against the stand-in. */
class BigQueryTest {
    private final GoogleServer google = GoogleServer.shared();
    private Rig rig;

    @BeforeEach
    void openRig(@TempDir Path folder) {
        google.reset();
        rig = new Rig(Rig.Into.BIGQUERY, folder);
        rig.settings = "cursor: day\nbatch: {documents: 2}\nreaders: 1";
        rig.lines(IntStream.rangeClosed(1, 6).mapToObj(n -> "{'id':" + n + ",'day':'2025-01-0" + n + "','shop':'s'}"));
    }

    @AfterEach
    void closeRig() {
        google.reset();
        rig.close();
    }

    @Test
    void readingGoesOnWhileALoadJobRuns() {
        AtomicInteger reads = new AtomicInteger();
        CountDownLatch loading = new CountDownLatch(1);
        google.inject(Fault.on(Call.LOAD).before(() -> {
            loading.countDown();
            await().until(() -> rig.events.contains(new RunEvent.StageChanged(RunEvent.Stage.LOADING)));
        }));
        rig.run((method, arguments, call) -> {
            if (method.equals("read") && reads.incrementAndGet() == 2) {
                Uninterruptibles.awaitUninterruptibly(loading);
            }
            return call.get();
        });
        assertThat(loads())
                .as("the second job takes every file that waited")
                .extracting(job -> job.uris().size())
                .containsExactly(1, 2);
    }

    @Test
    void aLocalFolderIsUploadedWithTheJobs() {
        rig.staging = "staged";
        assertThat(rig.run().published()).isEqualTo(6);
        assertThat(google.requests()).noneMatch(request -> request.call().name().startsWith("OBJECT"));
    }

    @Test
    void workTablesAndJobsGoWhereTheExportSays() {
        rig.destination = "workDataset: scratch\nbillingProject: demo-payer";
        rig.run();
        assertThat(rig.tables()).containsExactly("orders", "orders_latest");
        assertThat(google.tables("scratch")).containsExactly("_tidemark_orders");
        assertThat(google.jobs()).extracting(LoggedJob::project).containsOnly("demo-payer");

        try (Rig namesake = new Rig(Rig.Into.BIGQUERY, rig.folder)) {
            namesake.destination = rig.destination;
            assertThat(namesake.refusal()).contains("holds the state of another table");
        }
    }

    @Test
    void tablesAreLaidOutByModeOrAsAsked() {
        rig.run();
        assertThat(layout()).containsExactly("_inserted_at", "_cursor", "_key");
        rig.table = "merged";
        rig.destination = "mode: merge";
        rig.run();
        assertThat(layout()).containsExactly("_key");
        rig.table = "chosen";
        rig.destination = "partition: {column: shop}";
        assertThat(rig.refusal()).contains("destination.partition names shop", "STRING");
        rig.destination = "partition: {column: day, by: month}\ncluster: [shop]";
        rig.run();
        assertThat(layout()).containsExactly("day", "shop");
    }

    @Test
    void aTableThatRequiresAPartitionFilterIsAdopted() {
        google.execute("CREATE TABLE " + rig.dataset
                + ".orders (id INT64, day TIMESTAMP) PARTITION BY DATE(day) OPTIONS (require_partition_filter = TRUE)");
        rig.execute("INSERT INTO orders VALUES (4, TIMESTAMP '2025-01-04')");
        assertThat(rig.run().published()).isEqualTo(2);
        assertThat(rig.values("SELECT id FROM orders_latest ORDER BY id")).containsExactly(4L, 5L, 6L);
    }

    @Test
    void aMissingDatasetIsMadeOnlyWithALocation() {
        rig.destination = "workDataset: fresh";
        assertThat(rig.refusal()).contains("fresh", "location");
        assertThat(google.requests()).noneMatch(LoggedRequest::writes);
        rig.destination += "\nlocation: US";
        rig.tidemark().preview();
        assertThat(google.requests()).noneMatch(LoggedRequest::writes);
        assertThat(rig.run().published()).isEqualTo(6);
    }

    @Test
    void checkTriesTheWriteApiOnlyForATableThatIsFollowed() {
        rig.firestore("orders");
        rig.set("orders/a", Map.of("n", 1));
        rig.settings = "";
        rig.run();
        google.inject(Fault.on(Call.GET_WRITE_STREAM).answer(403, "accessNotConfigured"));
        assertThat(rig.tidemark().check().passed()).isTrue();

        rig.settings = "schedule: follow";
        assertThat(rig.tidemark().check().findings())
                .filteredOn(finding -> finding.outcome() == CheckReport.Outcome.FAILED)
                .singleElement()
                .satisfies(finding -> assertThat(finding.remedy()).contains("bigquerystorage.googleapis.com"));
        assertThat(rig.tidemark().check().passed()).isTrue();
    }

    @Test
    void checkNamesBothLocationsAndEachMissingPermission() {
        google.createBucket("in-europe", "EU");
        google.deny("bigquery.tables.create");
        google.deny("storage.objects.delete");
        rig.staging = "gs://in-europe/work";
        assertThat(rig.tidemark().check().findings())
                .filteredOn(finding -> finding.outcome() != CheckReport.Outcome.OK)
                .extracting(CheckReport.Finding::detail)
                .anyMatch(detail -> detail.contains("EU") && detail.contains("US"))
                .anyMatch(detail -> detail.contains("bigquery.tables.create"))
                .anyMatch(detail -> detail.contains("storage.objects.delete"));
        assertThat(google.requests()).noneMatch(LoggedRequest::writes);
    }

    @Test
    void lostRepliesRepeatNothing() {
        List<Fault> faults = Stream.of(
                        Fault.on(Call.OBJECT_INSERT).containing("rows-").loseReply(),
                        Fault.on(Call.OBJECT_INSERT)
                                .containing("rows-")
                                .after(2)
                                .cutUpload(),
                        Fault.on(Call.OBJECT_INSERT).containing("manifest-").loseReply(),
                        Fault.on(Call.LOAD).answerAfterWork(503, "backendError"),
                        Fault.on(Call.QUERY).containing("COMMIT").loseReply())
                .map(google::inject)
                .toList();
        assertThat(rig.run().published()).isEqualTo(6);
        assertThat(faults).allMatch(fault -> fault.hits() == 1);
        assertThat(loads().stream().mapToLong(LoggedJob::rows).sum()).isEqualTo(6);
        assertThat(rig.count("orders")).isEqualTo(6);
    }

    @Test
    void aFailedJobGetsANewIdAndAConflictIsRetried() {
        google.inject(Fault.on(Call.LOAD).failJob("backendError"));
        Fault conflict = google.inject(Fault.on(Call.QUERY).containing("COMMIT").conflict());
        assertThat(rig.run().published()).isEqualTo(6);
        assertThat(conflict.hits()).isEqualTo(1);
        assertThat(loads()).extracting(LoggedJob::failed).startsWith(true, false);
        assertThat(rig.events(RunEvent.JobChanged.class))
                .extracting(RunEvent.JobChanged::state)
                .contains(RunEvent.JobState.FAILED);
        assertThat(rig.events(RunEvent.Retrying.class)).hasSizeGreaterThanOrEqualTo(2);
    }

    @Test
    void anExceededQuotaIsAClearStopThatCanBeResumed() {
        google.inject(Fault.on(Call.LOAD).always().quotaExceeded());
        RunSummary stopped = rig.attempt(RunOptions.DEFAULT);
        assertThat(stopped.exitCode()).isEqualTo(1);
        assertThat(stopped.failure().problem()).containsIgnoringCase("quota");
        google.clearFaults();
        RunSummary resumed = rig.run();
        assertThat(List.of(resumed.resumed(), resumed.published())).containsExactly(true, 6L);
        assertThat(resumed.read()).isLessThan(6);
    }

    @Test
    void tooManyPartitionsAskForACoarserLayout() {
        google.inject(
                Fault.on(Call.QUERY)
                        .containing("COMMIT")
                        .failJob(
                                "resourcesExceeded",
                                "Too many partitions produced by query, allowed 4000, query produces at least 4001 partitions"));
        assertThat(rig.refusal()).contains("coarser", "--reload");
    }

    @Test
    void maxBytesBilledStopsThePublish() {
        rig.destination = "maxBytesBilled: 1kB";
        assertThat(rig.refusal()).contains("maxBytesBilled");
        rig.destination = "maxBytesBilled: 1GB";
        assertThat(rig.run().published()).isEqualTo(6);
    }

    @Test
    void theWatermarkFollowsTheWarehousesClockAndNotThisMachines() {
        google.setClockOffset(Duration.between(Instant.now(), Instant.parse("2025-01-03T12:00:00Z")));
        assertThat(rig.run().watermark()).hasToString("2025-01-03T00:00:00Z");
        assertThat((Instant) rig.values("SELECT MAX(_read_at) FROM orders").get(0))
                .isBefore("2025-01-04T00:00:00Z");
    }

    private List<LoggedJob> loads() {
        return google.jobs().stream()
                .filter(job -> job.type() == LoggedJob.Type.LOAD)
                .toList();
    }

    private List<String> layout() {
        return rig.describe(rig.table).orElseThrow().layoutColumns();
    }
}
