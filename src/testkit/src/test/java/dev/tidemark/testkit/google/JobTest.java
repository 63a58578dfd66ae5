package dev.tidemark.testkit.google;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.DatasetInfo;
import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatistics;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.TableId;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JobTest extends StandIn {
    private static final String INSERT = "INSERT raw.t VALUES (2)";
    private static final String COUNT = "SELECT COUNT(*) FROM raw.t";

    @BeforeEach
    void createTable() {
        SERVER.execute("CREATE TABLE raw.t AS SELECT 1 AS n");
    }

    @Test
    void aJobWhoseReplyWasLostRunsOnce() {
        JobInfo job = JobInfo.of(JobId.of("once"), QueryJobConfiguration.of(INSERT));
        Fault fault = SERVER.inject(Fault.on(Call.QUERY).answerAfterWork(503, "backendError"));

        assertThat(refusal(() -> BIGQUERY.create(job))).isEqualTo("503 backendError");
        assertThat(outcome(BIGQUERY.create(job))).isEqualTo("ok");
        assertThat(fault.hits()).isEqualTo(1);
        assertThat(rows(COUNT)).isEqualTo("[2]");
    }

    @Test
    void aClosedConnectionLeavesTheWorkDone() {
        SERVER.inject(Fault.on(Call.TABLE_DELETE).always().loseReply());

        assertThatThrownBy(() -> BIGQUERY.delete(TABLE)).hasCauseInstanceOf(IOException.class);
        assertThat(SERVER.tables("raw")).isEmpty();
    }

    @Test
    void faultsStrikeTheChosenRequestsAndDoNoWork() {
        SERVER.inject(Fault.on(Call.QUERY).containing("INSERT").quotaExceeded());
        SERVER.inject(Fault.on(Call.QUERY).after(2).failJob("backendError"));
        SERVER.inject(Fault.on(Call.QUERY).containing("COMMIT").conflict());

        assertThat(run("SELECT 1")).isEqualTo("ok");
        assertThat(refusal(() -> start(INSERT))).isEqualTo("403 quotaExceeded");
        assertThat(run(INSERT)).startsWith("backendError");
        assertThat(run("BEGIN TRANSACTION; " + INSERT + "; COMMIT")).contains("concurrent update");
        assertThat(rows(COUNT)).isEqualTo("[1]");
    }

    @Test
    void jobsAndDatasetsStayInTheirLocation() {
        BIGQUERY.create(
                DatasetInfo.newBuilder("swiss").setLocation("europe-west6").build());
        JobId id = start("CREATE TABLE swiss.t (n INT64)").getJobId();

        assertThat(id.getLocation()).isEqualTo("europe-west6");
        assertThat(outcome(BIGQUERY.getJob(id))).isEqualTo("ok");
        assertThat(BIGQUERY.getJob(id.getJob())).isNull();
        assertThat(run("INSERT swiss.t SELECT n FROM raw.t")).contains("was not found in location");
        assertThat(refusal(() -> BIGQUERY.create(JobInfo.of(JobId.of("a.b"), QueryJobConfiguration.of(COUNT)))))
                .isEqualTo("400 invalid");
    }

    @Test
    void aDryRunChecksAndPricesButWritesNothing() {
        JobStatistics.QueryStatistics statistics = dryRun("SELECT n FROM raw.t").getStatistics();

        assertThat(statistics.getTotalBytesProcessed()).isEqualTo(8);
        assertThat(statistics.getSchema().getFields())
                .extracting(Field::getName)
                .containsExactly("n");
        assertThat(refusal(() -> dryRun("SELECT m FROM raw.t"))).isEqualTo("400 invalidQuery");
        dryRun(INSERT + "; CREATE TABLE raw.u (n INT64); SELECT unchecked");
        assertThat(SERVER.tables("raw")).containsExactly("t");
        assertThat(rows(COUNT)).isEqualTo("[1]");
        assertThat(SERVER.jobs()).isEmpty();
        assertThat(SERVER.requests()).isNotEmpty().noneMatch(LoggedRequest::writes);
    }

    @Test
    void aQueryIsBilledTenMegabytesAtLeast() {
        QueryJobConfiguration query = QueryJobConfiguration.newBuilder("SELECT n FROM raw.t")
                .setMaximumBytesBilled(1_000_000L)
                .build();

        assertThat(outcome(BIGQUERY.create(JobInfo.of(query))))
                .startsWith("bytesBilledLimitExceeded")
                .contains("10485760");
    }

    @Test
    void theBillCountsAColumnOnceAndARewrittenTableWhole() {
        SERVER.execute("CREATE TABLE raw.wide AS SELECT 1 AS n, 'eighteen letters..' AS text");

        run(
                "SELECT a.n FROM raw.wide a JOIN raw.wide b ON a.n = b.n; SELECT 1; ASSERT false; SELECT text FROM raw.wide");
        run("MERGE raw.wide w USING raw.t ON w.n = t.n WHEN MATCHED THEN UPDATE SET text = 'short'");

        Bill bill = SERVER.bill();
        assertThat(bill.charges())
                .extracting(Bill.Charge::bytes)
                .containsExactly(Map.of("raw.wide", 8L), Map.of("raw.wide", 8L + 28, "raw.t", 8L));
        assertThat(bill.bytesBilled()).isEqualTo(30 << 20);
        assertThat(bill.scaled(1L << 40).dollars()).isEqualTo(6.25 * (8 + 44));
    }

    @Test
    void aQueryFillsItsDestinationOnce() throws InterruptedException {
        JobInfo job = JobInfo.of(QueryJobConfiguration.newBuilder("SELECT n, STRUCT([n] AS list) AS s FROM raw.t")
                .setDestinationTable(TableId.of("scratch", "result"))
                .build());

        assertThat(done(BIGQUERY.create(job)).getQueryResults().streamAll())
                .extracting(row -> row.get(0).getLongValue())
                .containsExactly(1L);
        assertThat(rows("SELECT * FROM scratch.result")).isEqualTo("[1, {list=[1]}]");
        assertThat(outcome(BIGQUERY.create(job))).startsWith("duplicate");
    }

    @Test
    void sqlFollowsTheServersClock() {
        SERVER.setClockOffset(Duration.ofDays(400));
        Instant before = SERVER.now();

        assertThat((Instant)
                        SERVER.query("SELECT CURRENT_TIMESTAMP() AS now").get(0).get("now"))
                .isBetween(before, SERVER.now());
        assertThat(before).isAfter(Instant.now().plus(Duration.ofDays(399)));
    }

    private static Job dryRun(String sql) {
        return BIGQUERY.create(
                JobInfo.of(QueryJobConfiguration.newBuilder(sql).setDryRun(true).build()));
    }
}
