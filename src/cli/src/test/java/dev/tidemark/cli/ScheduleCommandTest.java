package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ScheduleCommandTest extends ProcessFixture {
    private static final String EXPORT = """
            source: {type: file, path: ../../orders.jsonl}
            key: id
            destination: {type: duckdb, path: ../../shop.duckdb, table: %s}
            """;

    /** An interval is due at once, and this one will not come again while a test runs. */
    private static final String DUE_ONCE = "schedule: every 5000w\n";

    @BeforeEach
    void writeSource() throws IOException {
        write("orders.jsonl", "{\"id\": \"a\"}\n{\"id\": \"b\"}\n");
    }

    @AfterEach
    void forgetLauncher() {
        System.clearProperty("tidemark.launcher");
    }

    @Test
    void onceRunsAndRepairsWhatIsDueAndThenNothing() throws IOException {
        age(export("orders", "schedule: {run: every 5000w, repair: yearly}\n"), Duration.ofDays(800));
        export("later", "schedule: yearly\n");
        export("never", "");

        assertThat(tidemark("schedule", "--once", "--json").exits(0).lines())
                .map(line ->
                        line.get("export").asText() + " " + line.get("kind").asText() + " "
                                + line.path("published").asText()
                                + line.path("consistent").asText())
                .containsExactly("orders run 2", "orders repair true");

        Outcome again = tidemark("schedule", "--once").exits(0);
        assertThat(again.out()).isEmpty();
        assertThat(again.err()).contains("Nothing is due.");
        assertThat(rows("orders", "SELECT count(*) FROM orders")).isEqualTo("[[2]]");
    }

    @Test
    void aRunByHandMakesUpForAMissedTime() throws IOException {
        age(export("orders", "schedule: yearly\n"), Duration.ofDays(800));
        tidemark("schedule", "list", "--json").has("{'export':'orders','due':true,'lastRun':null}");
        assertThat(tidemark("schedule", "list").out()).contains("overdue since ");

        tidemark("run", "orders").exits(0);

        tidemark("schedule", "list", "--json").has("{'due':false,'overdueSince':null}");
        assertThat(tidemark("schedule", "--once").exits(0).out()).isEmpty();
    }

    @Test
    void brokenFilesAreNamedAndHoldUpNoOther() throws IOException {
        export("a", "schedule: {run: every 1h, zone: Berlin}\n");
        export("b", "shedule: every 1h\n");
        export("c", DUE_ONCE + "readers: many\n");
        export("orders", DUE_ONCE);

        Outcome outcome = tidemark("schedule", "--once").exits(2);

        assertThat(outcome.out())
                .matches(
                        "[-\\d]+ [:\\d]+ UTC  ✓ orders: published 2 rows.*\\R.* The table matches the source.*\\R(?s).*");
        assertThat(outcome.err())
                .containsOnlyOnce("Europe/Berlin")
                .containsOnlyOnce("shedule")
                .containsOnlyOnce("\"many\"");
        assertThat(tidemark("schedule", "list").exits(0).err()).contains("Europe/Berlin", "shedule", "\"many\"");
        assertThat(tidemark("schedule", "list", "--json").lines())
                .map(line -> line.get("export").asText() + " "
                        + line.at("/failure/kind").asText()
                        + line.at("/lastRun/state").asText())
                .containsExactly("a needs_fix", "b needs_fix", "c needs_fix", "orders succeeded");
    }

    @Test
    void aFailedRepairShowsInTheList() throws IOException {
        age(export("orders", "schedule: {repair: yearly}\n"), Duration.ofDays(800));
        Files.delete(folder.resolve("orders.jsonl"));

        tidemark("schedule", "--once", "--json").exits(2).has("{'kind':'repair','status':'failed'}");

        assertThat(tidemark("schedule", "list").out()).containsPattern("orders +repair .* failed");
    }

    @Test
    void listsTheNextTimesAndWritesNothing() throws IOException {
        assertThat(tidemark("schedule", "list").exits(0).err()).contains("has a schedule. To give one");
        Path file = export("orders", "schedule: {run: 30 6 * * mon-fri, repair: every 1w, zone: Asia/Tokyo}\n");

        Outcome table = tidemark("schedule", "list").exits(0);
        JsonNode json = tidemark("schedule", "list", "--json")
                .has("{'export':'orders','run':'30 6 * * MON-FRI','repair':'every 7d','zone':'Asia/Tokyo'}")
                .json();

        assertThat(table.out())
                .containsPattern("orders +run +30 6 \\* \\* MON-FRI +\\w+ [-\\d]+ 06:30 JST")
                .containsPattern("orders +repair +every 7d +Mon [-\\d]+ 00:00 JST");
        assertThat(table.err()).contains("./tidemark schedule install");
        assertThat(LocalTime.ofInstant(Instant.parse(json.get("nextRun").asText()), ZoneId.of("Asia/Tokyo")))
                .isEqualTo("06:30");
        assertThat(files(home())).containsExactly(file);
    }

    @Test
    void servesAloneUntilStopped() throws IOException {
        export("orders", "schedule: every 1s\n");

        try (Child child = start(home(), "schedule", "--log", "json", "--debug")) {
            child.runUntil(() -> child.errors().contains(", published 0. "));
            assertThat(tidemark("schedule", "--once").refusal(4)).contains("Another scheduler is at work");
            assertThat(tidemark("schedule", "list").err()).contains("started by hand is running");

            assertThat(child.terminate().exits(130).err().lines().map(Outcome::parse))
                    .map(entry -> entry.get("message").asText())
                    .anyMatch(message -> message.startsWith("orders: run every 1s, next "))
                    .containsOnlyOnce(
                            "orders: succeeded, read 2, published 2. The table matches the source: 2 documents, 2 live rows.");
        }
        assertThat(tidemark("schedule", "list").err()).contains("No scheduler is running");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theInstalledServiceWritesItsLogAndEndsWhenRemoved() throws Exception {
        Path systemctl = Path.of(write("bin/systemctl", "#!/bin/sh\n"));
        Files.setPosixFilePermissions(systemctl, PosixFilePermissions.fromString("rwx------"));
        environment.put("PATH", systemctl.getParent().toString());
        environment.put("HOME", folder.toString());
        export("orders", "schedule: every 1s\nwebhook: ${env:HOOK}\n");
        assertThat(tidemark("schedule", "install").refusal(2)).contains("without its launcher");
        System.setProperty("tidemark.launcher", "/opt/tidemark/bin/tidemark");

        Outcome installed =
                tidemark("schedule", "install", "--json").exits(0).has("{'installed':true,'manager':'systemd'}");
        String unit = installed.json().get("file").asText();
        Path log = Path.of(installed.json().get("log").asText());
        assertThat(installed.err()).contains("It is not given HOOK,");
        assertThat(tidemark("schedule", "list").err()).contains("installed with systemd, but not running");

        ByteArrayOutputStream streams = new ByteArrayOutputStream();
        FutureTask<Integer> service = new FutureTask<>(() -> execute(streams, streams, "schedule", "--service", unit));
        new Thread(service).start();
        try {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Files.exists(log) && Files.readString(log).contains("orders: published 2 rows"));
            tidemark("schedule", "uninstall", "--json").exits(0).has("{'installed':false,'removed':true}");
            assertThat(service.get()).isZero();
        } finally {
            service.cancel(true);
        }
        assertThat(streams.toString(UTF_8)).isEmpty();
        assertThat(tidemark("schedule", "uninstall").exits(0).out()).startsWith("No scheduler is installed");
    }

    private Path export(String name, String more) throws IOException {
        return Path.of(write("home/exports/" + name + ".yaml", EXPORT.formatted(name) + more));
    }

    private static void age(Path file, Duration age) throws IOException {
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
    }
}
