package dev.tidemark.unloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tidemark.Impatient;
import dev.tidemark.api.CheckReport;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.ConnectorTypes;
import dev.tidemark.internal.spi.result.ResultCatalog;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.google.LoggedRequest;
import java.nio.file.Files;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectionTest extends UnloadRig {
    @BeforeEach
    void orders() {
        google.execute("""
                CREATE TABLE raw.orders AS
                SELECT id, DATE '2026-03-01' + MOD(id, 2) AS day, STRUCT('Oslo' AS city, '@run_date' AS note) AS customer
                FROM UNNEST(GENERATE_ARRAY(1, 6)) AS id""");
    }

    @Test
    void aQueryRunsIntoATableThatIsRemovedAfterwards() {
        numbers(1000);
        List<String> meanwhile = new CopyOnWriteArrayList<>();
        google.inject(Fault.on(Call.READ_SESSION).before(() -> meanwhile.addAll(google.tables("scratch"))));

        RunSummary summary = succeed(NUMBERS + ";\nmaxParallelism: 3", "");

        assertThat(meanwhile).containsExactly("_tidemark_unload_" + summary.runId());
        assertThat(summary.read()).isEqualTo(1000);
        assertThat(summary.warnings()).isEmpty();
        assertHasNumbers(1000);
        assertThat(parts()).hasSize(3);
        assertThat(events)
                .filteredOn(RunEvent.Planned.class::isInstance)
                .singleElement()
                .satisfies(event -> {
                    assertThat(((RunEvent.Planned) event).documents()).isEqualTo(1000);
                    assertThat(((RunEvent.Planned) event).batches()).hasSize(3);
                });
        assertThat(events.stream()
                        .filter(event -> event instanceof RunEvent.BatchChanged batch
                                && batch.stage() == RunEvent.BatchStage.LOADED)
                        .mapToLong(event -> ((RunEvent.BatchChanged) event).rows()))
                .hasSize(3)
                .containsExactlyInAnyOrderElementsOf(manifest()
                        .get("files")
                        .valueStream()
                        .map(file -> file.get("rows").asLong())
                        .toList());
    }

    @Test
    void aTemporaryTableThatCannotBeRemovedExpiresByItself() {
        google.deny("bigquery.tables.delete");

        RunSummary summary = run("query: SELECT id FROM raw.orders\nmaterializationExpirationTimeInMinutes: 60", "");

        assertThat(summary.failure()).isNull();
        assertThat(summary.warnings()).singleElement().asString().contains("expire by itself");
        google.advanceClock(Duration.ofMinutes(59));
        assertThat(google.tables("scratch")).hasSize(1);
        google.advanceClock(Duration.ofMinutes(2));
        assertThat(google.tables("scratch")).isEmpty();
    }

    @Test
    void fieldsAndFilterArePushedDownAndComeInTheGivenOrder() {
        RunSummary summary = succeed(
                "table: raw.orders\nfields: [customer.city, ID]\nfilter: id > 4 -- the last two", "format: jsonl");

        assertThat(summary.warnings()).isEmpty();
        assertThat(text().lines())
                .containsExactlyInAnyOrder(
                        "{\"customer\":{\"city\":\"Oslo\"},\"id\":5}", "{\"customer\":{\"city\":\"Oslo\"},\"id\":6}");
        assertThat(requests(Call.READ_SESSION))
                .isNotEmpty()
                .allSatisfy(
                        asked -> assertThat(asked).contains("tables/orders", "[customer.city, ID]", "filter=id > 4"));
        assertThat(requests(Call.TABLE_INSERT)).isEmpty();
    }

    @Test
    void aTableIsReadAsItWasWhenItWasCounted() {
        google.inject(Fault.on(Call.READ_SESSION)
                .after(1)
                .before(() -> google.execute("INSERT INTO raw.orders (id) VALUES (7)")));

        assertThat(succeed("table: raw.orders", "").published()).isEqualTo(6);
        assertThat(google.query("SELECT id FROM raw.orders")).hasSize(7);
    }

    @Test
    void aTableCanBeReadWithoutTheRightToRunQueries() {
        google.deny("bigquery.jobs.create");

        RunSummary summary = succeed("table: raw.orders\nfilter: id < 3", "");

        assertThat(summary.published()).isEqualTo(2);
        assertThat(summary.warnings()).singleElement().asString().contains("not compared", "bigquery.jobs.create");
    }

    @Test
    void aViewIsMaterialisedFirst() {
        google.execute("CREATE VIEW raw.recent AS SELECT * FROM raw.orders WHERE id > 2");

        succeed("table: raw.recent\nfields: id, customer.city\nfilter: id < 5", "");

        assertThat(parquet("FROM files ORDER BY id")).containsExactly("3|{'city': Oslo}", "4|{'city': Oslo}");
        assertThat(requests(Call.READ_SESSION))
                .singleElement()
                .asString()
                .contains("datasets/scratch/tables/_tidemark");
        assertThat(assertFailed(Kind.NEEDS_FIX, run("table: raw.recent\nviewsEnabled: false", "")))
                .contains("raw.recent is a view", "viewsEnabled");
    }

    @Test
    void theConnectorsSettingsCanBePastedIn() {
        google.createDataset("other-project", "temp", "US");

        RunSummary summary = succeed("""
                connectionName: glue-connection
                viewsEnabled: "true"
                maxparallelism: "2"
                materializationProject: other-project
                materializationDataset: temp
                dataset: raw
                query: "SELECT id, INTERVAL 1 DAY AS wait FROM orders; -- all of them"
                """, "");

        assertThat(requests(Call.READ_SESSION))
                .singleElement()
                .asString()
                .contains("projects/other-project/datasets/temp", "streams=2");
        assertThat(parquet("SELECT count(*), max(wait) FROM files")).containsExactly("6|0-0 1 0:0:0");
        assertThat(google.tables("other-project.temp")).isEmpty();
        assertThat(summary.warnings()).singleElement().asString().contains("connectionName", "no effect");
    }

    @Test
    void anUnnamedColumnBesideAnIntervalIsRefusedBeforeAnythingIsPaid() {
        assertThat(assertFailed(Kind.NEEDS_FIX, run("query: SELECT 1 + 1, INTERVAL 1 DAY AS wait", "")))
                .contains("Name every column", "AS");
        assertThat(work.resolve("out")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "query: SELECT id FROM raw.orders WHERE day = @run_date AND customer.note = '@run_date'",
                "table: raw.orders\nfilter: day = @RUN_DATE AND customer.note = '@run_date'"
            })
    void theRunsDateReachesTheQueryAndTheAddress(String source) throws Exception {
        RunOptions options = RunOptions.DEFAULT.withDate(LocalDate.of(2026, 3, 2));

        RunSummary summary = open(source, "uri: days/{date}").run(options, event -> {});

        assertThat(summary.failure()).isNull();
        Files.move(work.resolve("days/2026-03-02"), work.resolve("out"));
        assertThat(parquet("SELECT id FROM files ORDER BY id")).containsExactly("1", "3", "5");
        assertThat(manifest().get("runDate").asText()).isEqualTo("2026-03-02");
    }

    @Test
    void thePreviewIsADryRun() {
        numbers(1000);
        google.execute("CREATE TABLE raw.wide AS SELECT n, n AS m, n AS o FROM raw.numbers");
        google.clearRequests();

        Preview preview = open("query: SELECT STRUCT(n AS a) AS s, [n] AS l FROM raw.wide", "")
                .preview();

        assertThat(preview.columns())
                .extracting(Preview.Column::name, Preview.Column::type, Preview.Column::mode)
                .containsExactly(
                        tuple("s", "RECORD", "NULLABLE"),
                        tuple("s.a", "INT64", "NULLABLE"),
                        tuple("l", "INT64", "REPEATED"));
        assertThat(preview.unload())
                .extracting(Preview.Unload::bytesScanned, Preview.Unload::tableBytes, Preview.Unload::streams)
                .containsExactly(8000L, 24_000L, 1);
        assertThat(preview.unload().egressDollars()).isCloseTo(8.94e-7, withinPercentage(1));
        assertThat(preview.cost().dollars()).isCloseTo(5.96e-5 + 8.94e-7, withinPercentage(0.1));

        Preview direct = open("table: raw.wide\nfields: [m]\nmaxParallelism: 5", "uri: gs://staging/x")
                .preview();

        assertThat(direct.unload()).isEqualTo(new Preview.Unload(8000, 24_000L, 5, 0, "gs://staging/x/"));
        assertThat(direct.documents()).isEqualTo(1000);
        assertThat(direct.cost().bytesBilled()).isZero();
        assertThat(google.requests())
                .extracting(LoggedRequest::call)
                .isSubsetOf(Call.DATASET_GET, Call.TABLE_GET, Call.DRY_RUN, Call.READ_SESSION);
        assertThat(work.resolve("out")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {NUMBERS + " | 10,485,760 bytes", "table: raw.numbers | 8,000 bytes"})
    void maxBytesBilledGuardsTheRun(String selection, String billed) {
        numbers(1000);
        String source = selection + "\nmaxBytesBilled: 1kB";

        assertThat(open(source, "").preview().warnings())
                .singleElement()
                .asString()
                .contains(billed, "maxBytesBilled");
        assertThat(open(source, "").check().passed()).isFalse();
        assertThat(assertFailed(Kind.NEEDS_FIX, run(source, ""))).contains(billed, "1,000 bytes");
        assertThat(requests(Call.QUERY)).isEmpty();
        assertThat(requests(Call.READ_ROWS)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"query: SELECT id FROM raw.orders", "table: raw.everything"})
    void mismatchedLocationsAreBothNamed(String selection) {
        google.createDataset(PROJECT, "europe", "EU");
        google.execute("CREATE VIEW raw.everything AS SELECT * FROM raw.orders");
        String source = selection + "\nmaterializationDataset: europe";
        String problem = "The data is in US, but the materialization dataset demo-tidemark.europe is in EU.";

        assertThat(failures(open(source, "").check())).containsExactly(problem);
        assertThat(assertFailed(Kind.NEEDS_FIX, run(source, ""))).contains(problem);
        assertThat(names()).isEmpty();
    }

    @Test
    void aQueryWithoutTablesRunsWhereItsResultGoes() {
        google.createDataset(PROJECT, "europe", "EU");

        succeed("query: SELECT 1 AS n\nmaterializationDataset: europe", "");

        assertHasNumbers(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            table: raw.nothing                                         | raw.nothing does not exist
            table: raw.orders;;fields: [customer.cty]                  | the nearest is customer.city
            table: raw.orders;;filter: idd > 1                         | idd
            table: raw.orders;;location: EU                            | is in US, but location says EU
            query: SELECT nothing FROM raw.orders                      | nothing
            query: DELETE FROM raw.orders WHERE true                   | runs one SELECT
            query: SELECT 1;;materializationDataset: gone              | demo-tidemark.gone does not exist
            """)
    void aMistakeIsNamedBeforeAnythingRuns(String lines, String words) {
        String source = lines.replace(";;", "\n");

        assertThatThrownBy(() -> open(source, "").preview()).hasMessageContaining(words);
        assertThat(assertFailed(Kind.NEEDS_FIX, run(source, ""))).contains(words);
        assertThat(requests(Call.QUERY)).isEmpty();
        assertThat(work.resolve("out")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"bigquery.jobs.create", "bigquery.tables.create", "bigquery.readsessions.create"})
    void checkNamesAMissingPermission(String permission) {
        String source = "query: SELECT id FROM raw.orders";
        assertThat(failures(open(source, "").check())).isEmpty();

        google.deny(permission);

        assertThat(failures(open(source, "").check()))
                .singleElement()
                .asString()
                .contains(permission);
        assertThat(google.tables("scratch")).isEmpty();
        assertThat(work.resolve("out")).doesNotExist();
    }

    @Test
    void checkWarnsOfABucketElsewhere() {
        google.createBucket("far-away", "EU");

        assertThat(open("table: raw.orders", "uri: gs://far-away/x").check().findings())
                .filteredOn(finding -> finding.outcome() != CheckReport.Outcome.OK)
                .singleElement()
                .satisfies(finding -> assertThat(finding.detail()).contains("data is in US and the bucket in EU"));
    }

    @Test
    void optionsOfExportsAreRefused() {
        RunSummary summary = open("table: raw.orders", "").run(RunOptions.DEFAULT.withStageOnly(true), event -> {});

        assertThat(assertFailed(Kind.NEEDS_FIX, summary)).contains("no cursor range, reload or staging");
    }

    @Test
    void theBrowserListsDatasetsTablesAndColumns() {
        google.execute("CREATE VIEW raw.ids AS SELECT id FROM raw.orders; CREATE TABLE raw._tidemark_orders (n INT64)");
        ResultCatalog browser = ConnectorTypes.ofUnloads()
                .catalog(
                        new Unload.Server(PROJECT, PROJECT, new GoogleLogin.None(), google.endpoint(), null),
                        new Secrets(Map.of(), name -> Optional.empty()),
                        Impatient.BACKOFF.retries((problem, attempt, delay) -> {}));

        assertThat(browser.datasets()).containsExactly("raw", "scratch");
        assertThat(browser.tables("raw"))
                .containsExactly(
                        new ResultCatalog.Table("ids", "VIEW", null), new ResultCatalog.Table("orders", "TABLE", 6L));
        assertThat(browser.columns("raw", "orders"))
                .extracting(column -> column.name() + " " + column.typeName())
                .containsExactly("id INT64", "day DATE", "customer RECORD");
    }

    private static List<String> failures(CheckReport report) {
        return report.findings().stream()
                .filter(finding -> finding.outcome() == CheckReport.Outcome.FAILED)
                .map(CheckReport.Finding::detail)
                .toList();
    }
}
