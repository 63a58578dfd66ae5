package dev.tidemark.workbench.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.io.Resources;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.api.Watermark;
import dev.tidemark.workbench.WorkbenchFixture;
import dev.tidemark.workbench.editing.ExportRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HistoryTest extends WorkbenchFixture {
    private static final ExportRef ORDERS = ExportRef.of(Path.of("orders.yaml"));
    private static final RunSummary DONE = new RunSummary(
            "orders",
            "r1",
            RunSummary.Status.SUCCEEDED,
            true,
            120,
            100,
            2,
            48_000,
            new Watermark(1_735_689_600_000_000L, true),
            Duration.ofMillis(1500),
            List.of("A warning."),
            null);

    @Test
    void readingCreatesNoFile() {
        assertThat(workbench.history().recent(10)).isEmpty();
        assertThat(home).doesNotExist();
    }

    @Test
    void anotherWorkbenchSeesARunFromStartToEnd() {
        History other = open(keychain).history();
        long id = workbench.history().begin(ORDERS, RunRecord.Kind.RUN, RunOptions.DEFAULT);
        workbench.history().begin(ORDERS, RunRecord.Kind.VERIFY, RunOptions.DEFAULT);
        workbench.history().begin(ExportRef.of(Path.of("it's.yaml")), RunRecord.Kind.RUN, RunOptions.DEFAULT);
        assertThat(other.latest())
                .extracting(RunRecord::export, RunRecord::state)
                .containsExactly(tuple("it's", RunRecord.State.RUNNING), tuple("orders", RunRecord.State.RUNNING));

        workbench.history().end(id, DONE);

        assertThat(other.of(ORDERS, 10)).extracting(RunRecord::summary).containsExactly(null, DONE);
    }

    @Test
    void aTableStandsAsTheNewestComparisonLeftIt() {
        History history = workbench.history();
        Verdict matches = new Verdict(
                Verdict.Outcome.MATCHES, 5L, 3L, Map.of(Verdict.Apart.SHARED_KEYS, 2L), 0, Instant.EPOCH, null, null);
        RunSummary checked = new RunSummary(
                "orders",
                "r1",
                RunSummary.Status.SUCCEEDED,
                false,
                5,
                3,
                0,
                1,
                null,
                Duration.ZERO,
                List.of(CommonCode.NOT_FOUND.warning("Gone.", Remedy.set("deletes", "apply"))),
                null,
                matches);
        history.end(history.begin(ORDERS, RunRecord.Kind.RUN, RunOptions.DEFAULT), checked);
        assertThat(history.latestOutcomes()).extracting(RunRecord::summary).containsExactly(checked);

        history.end(
                history.begin(ORDERS, RunRecord.Kind.VERIFY, RunOptions.DEFAULT),
                new VerifySummary("orders", 5, 1, 0, 0, 0, 0, 0, List.of(), false, List.of()));
        history.end(history.begin(ORDERS, RunRecord.Kind.RUN, RunOptions.DEFAULT), DONE);

        assertThat(history.latestOutcomes()).extracting(RunRecord::outcome).containsExactly(Verdict.Outcome.DIFFERS);
    }

    @Test
    void keepsDetailsOfTheNewestRunsOnly() {
        History history = workbench.history();
        for (int run = 0; run <= History.KEPT_DETAILS; run++) {
            history.report(
                    history.begin(ORDERS, RunRecord.Kind.RUN, RunOptions.DEFAULT), new ProgressTracker().snapshot());
        }

        assertThat(history.progress(1)).isEmpty();
        assertThat(history.progress(2)).isPresent();
        assertThat(history.recent(100)).hasSize(History.KEPT_DETAILS + 1);
    }

    @Test
    void opensVersion1AndAddsToIt() throws Exception {
        execute(Resources.toString(HistoryTest.class.getResource("history-1.sql"), UTF_8));
        History history = workbench.history();
        List<RunRecord> records = history.recent(10);

        assertThat(records)
                .extracting(RunRecord::state)
                .containsExactly(
                        RunRecord.State.INTERRUPTED,
                        RunRecord.State.SUCCEEDED,
                        RunRecord.State.FAILED,
                        RunRecord.State.SUCCEEDED);
        assertThat(records.get(1).verification().differences())
                .containsExactly(new VerifySummary.Difference(VerifySummary.Kind.MISSING, "orders/o7"));
        assertThat(records.get(2).summary().exitCode()).isEqualTo(2);
        assertThat(records.get(3).summary()).isEqualTo(DONE);
        assertThat(records.get(2).options())
                .isEqualTo(new RunRecord.Options("2025-01-01", null, null, null, true, false, false, false));
        assertThat(records.get(3).started()).isEqualTo("2025-01-01T00:01:00Z");
        assertThat(history.progress(1).orElseThrow().batches().get(0).job().jobId())
                .isEqualTo("load_1");
        assertThat(history.begin(ORDERS, RunRecord.Kind.RUN, RunOptions.DEFAULT))
                .isEqualTo(5);
    }

    @Test
    void opensWhatTheReleaseWrote() throws Exception {
        execute(Resources.toString(HistoryTest.class.getResource("history-released.sql"), UTF_8));
        History history = workbench.history();

        List<RunRecord> records = history.recent(10);

        assertThat(records)
                .extracting(RunRecord::state, RunRecord::outcome)
                .containsExactly(
                        tuple(RunRecord.State.FAILED, null),
                        tuple(RunRecord.State.SUCCEEDED, Verdict.Outcome.DIFFERS),
                        tuple(RunRecord.State.SUCCEEDED, null));
        assertThat(records.get(0).summary().failure().code()).isEqualTo("unspecified");
        assertThat(records.get(0).summary().failure().problem()).contains("last week");
        assertThat(records.get(2).summary().warnings()).anyMatch(warning -> warning.contains("cannot be tracked"));
        assertThat(records)
                .allSatisfy(run -> assertThat(
                                history.progress(run.id()).orElseThrow().summary())
                        .isEqualTo(run.summary()));
        assertThat(history.progress(1).orElseThrow().warnings())
                .isEqualTo(records.get(2).summary().warningDetails());
    }

    @Test
    void refusesANewerVersionAndLeavesItAlone() throws Exception {
        execute("PRAGMA user_version = 3");
        byte[] before = Files.readAllBytes(home.resolve("history.db"));
        List<RunEvent> events = new ArrayList<>();

        assertThatThrownBy(() -> workbench.history().recent(1))
                .hasMessageEndingWith(
                        "has format version 3, and this Tidemark reads up to 2. Upgrade Tidemark on this machine.");
        try (Recording recording =
                Recording.start(workbench.history(), ORDERS, RunRecord.Kind.RUN, RunOptions.DEFAULT, events::add)) {
            recording.finish(DONE);
        }

        assertThat(events).singleElement().asString().contains("This run is not recorded.", "format version 3");
        assertThat(home.resolve("history.db")).hasBinaryContent(before);
    }

    @Test
    void saysThatADamagedFileCanBeDeleted() throws IOException {
        Files.writeString(Files.createDirectories(home).resolve("history.db"), "no database ".repeat(100));

        assertThatThrownBy(() -> workbench.history().recent(1))
                .hasMessageEndingWith("delete the file: no run depends on it.");
    }

    @Test
    void recordsAnUnforeseenFaultWithoutItsMessage() {
        try (Recording recording =
                Recording.start(workbench.history(), ORDERS, RunRecord.Kind.RUN, RunOptions.DEFAULT, event -> {})) {
            assertThatThrownBy(() -> recording.watch(() -> Integer.parseInt("hunter2")))
                    .isInstanceOf(NumberFormatException.class);
        }

        assertThat(workbench.history().recent(1).get(0).summary().failure().problem())
                .isEqualTo("Tidemark met a fault of its own (NumberFormatException).");
    }

    private void execute(String script) throws IOException, SQLException {
        Path file = Files.createDirectories(home).resolve("history.db");
        try (var connection = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
                var statement = connection.createStatement()) {
            statement.executeUpdate(script);
        }
    }
}
