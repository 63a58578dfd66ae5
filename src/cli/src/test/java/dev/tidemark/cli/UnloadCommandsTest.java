package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.DateRange;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.secrets.Keychain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UnloadCommandsTest extends CommandFixture {
    private final GoogleServer google = GoogleServer.shared();
    private String unload;

    @BeforeEach
    void writeUnload() throws IOException {
        google.reset();
        google.execute("""
                CREATE TABLE raw.sales (id INT64, day DATE);
                INSERT INTO raw.sales VALUES (1, '2025-03-01'), (2, '2025-03-01'), (3, '2025-03-02');
                """);
        unload = write("sales.yaml", """
                source:
                  type: bigquery
                  parentProject: demo-tidemark
                  query: SELECT id FROM raw.sales WHERE day = @run_date
                  materializationDataset: scratch
                  credentials: none
                  endpoint: %s
                  storageEndpoint: %s
                destination: {type: files, uri: "lake/{date}", format: csv}
                """.formatted(google.endpoint(), google.storageEndpoint()));
    }

    @Test
    void checksPreviewsRunsAndRecordsAnEarlierDay() throws IOException {
        Path day = folder.resolve("lake/2025-03-01");

        tidemark("check", unload, "--json").exits(0).has("{'passed':true}");
        assertThat(tidemark("preview", unload, "--date", "2025-03-01").exits(0).out())
                .contains(day.toString(), "Scans", "Streams", "Cost")
                .containsPattern("id +INT64");
        assertThat(folder.resolve("lake")).doesNotExist();

        assertThat(tidemark("run", unload, "--date", "2025-03-01").exits(0).out())
                .contains("sales: wrote 2 rows");
        assertThat(day.resolve("_SUCCESS")).exists();
        assertThat(tidemark("runs", "--json")
                        .json()
                        .at("/runs/0/summary/published")
                        .asLong())
                .isEqualTo(2);
        assertThat(tidemark("run", unload, "--date", "2025-03-01").refusal(2)).contains("mode: replace");
    }

    @Test
    void writesARangeOfDaysAndRecordsIt() {
        assertThat(tidemark("run", unload, "--date", "2025-03-01..2025-03-02")
                        .exits(0)
                        .out())
                .contains("sales: wrote 3 rows");

        assertThat(folder.resolve("lake").toFile().list()).containsOnly("2025-03-01", "2025-03-02");
        assertThat(Workbench.open(environment, Keychain.none())
                        .history()
                        .recent(1)
                        .get(0)
                        .options()
                        .toRunOptions()
                        .dates())
                .contains(DateRange.parse("2025-03-01..2025-03-02"));
    }

    @Test
    void theSchedulerMakesUpForMissedDaysThoughAnotherDayWasRunByHand() throws IOException {
        // It is about noon there, so no day ends during the test.
        ZoneId zone = ZoneId.of(String.format(
                Locale.ROOT, "Etc/GMT%+d", OffsetDateTime.now(ZoneOffset.UTC).getHour() - 12));
        String scheduled = write(
                "home/exports/sales.yaml",
                Files.readString(Path.of(unload)) + "schedule: {run: '0 6 * * *', zone: '" + zone + "'}\n");
        Files.setLastModifiedTime(
                Path.of(scheduled), FileTime.from(Instant.now().minus(Duration.ofDays(5))));
        LocalDate today = LocalDate.now(zone);
        tidemark("run", "sales", "--date", today.minusDays(2).toString()).exits(0);

        assertThat(tidemark("schedule", "--once").exits(0).err()).contains("made up for");

        assertThat(home().resolve("exports/lake").toFile().list())
                .containsOnly(today.minusDays(4)
                        .datesUntil(today.plusDays(1))
                        .map(String::valueOf)
                        .toArray(String[]::new));
        assertThat(tidemark("schedule", "--once").exits(0).err()).contains("Nothing is due.");
    }

    @Test
    void refusesWhatIsForExports() {
        for (String command : new String[] {"verify", "follow", "query"}) {
            assertThat(tidemark(command, unload).refusal(2)).contains("sales is an unload");
        }
        assertThat(tidemark("run", unload, "--date", "1.3.2025").refusal(2)).contains("such as 2025-12-31");
    }

    @Test
    void anExportRefusesADate() throws IOException {
        write("a.jsonl", "{\"id\": 1}\n");
        String export = write("a.yaml", """
                source: {type: file, path: a.jsonl}
                key: id
                destination: {type: duckdb, path: a.duckdb, table: a}
                """);

        assertThat(tidemark("run", export, "--date", "2025-03-01").refusal(2)).contains("use run --since");
        assertThat(tidemark("preview", export, "--date", "2025-03-01").refusal(2))
                .contains("use run --since");
    }
}
