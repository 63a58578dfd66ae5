package dev.tidemark.workbench.schedules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.secrets.Keychain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulesTest {
    private Workbench workbench;
    private Path file;

    @BeforeEach
    void writeAnOverdueExport(@TempDir Path home) throws IOException {
        workbench = Workbench.open(Map.of("TIDEMARK_HOME", home.toString()), Keychain.none());
        file = Files.createDirectory(home.resolve("exports")).resolve("orders.yaml");
        Files.writeString(file, "schedule: {run: yearly, repair: yearly}\n");
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(800))));
    }

    @Test
    void aRunOnAnotherMachineCounts() {
        assertThat(status(Instant.now().minus(Duration.ofDays(400))).overdue()).isTrue();
        assertThat(status(Instant.now()).overdue()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"RUN, false", "REPAIR, false", "VERIFY, true", "FOLLOW, true"})
    void onlyRunsAndRepairsHoldUpWhatIsDue(RunRecord.Kind atWork, boolean due) {
        workbench.history().begin(ExportRef.of(file), atWork, RunOptions.DEFAULT);

        assertThat(status(null).due()).isEqualTo(due);
    }

    @Test
    void aRunThatFellSilentIsNotWaitedFor() {
        workbench.history().begin(ExportRef.of(file), RunRecord.Kind.RUN, RunOptions.DEFAULT);
        ScheduleHistory history = new ScheduleHistory(workbench.history(), ExportRef.of(file));

        assertThat(history.atWork(Instant.now())).isPresent();
        assertThat(history.atWork(Instant.now().plus(Duration.ofMinutes(6)))).isEmpty();
    }

    @Test
    void aDamagedHistoryEndsNoSchedule() throws IOException {
        Files.writeString(workbench.home().resolve("history.db"), "This is no database. ".repeat(100));

        assertThat(status(null).due()).isTrue();
    }

    @Test
    void jobsWithEmptyHomesDoNotEachBeginARepairThatHasNotEnded(@TempDir Path folder) throws IOException {
        List<Object> begun = new CopyOnWriteArrayList<>();
        Schedules.Listener killing = Reflection.newProxy(Schedules.Listener.class, (proxy, method, arguments) -> {
            if (method.getName().equals("started")) {
                begun.add(arguments[1]);
                throw new IllegalStateException("killed");
            }
            return null;
        });

        for (String job : List.of("first", "second")) {
            Path export =
                    Files.createDirectories(folder.resolve(job + "/exports")).resolve("orders.yaml");
            Files.writeString(export, """
                    source: {type: file, path: orders.jsonl}
                    key: id
                    destination: {type: duckdb, path: ../../shop.duckdb, table: orders}
                    schedule: {repair: yearly}
                    """);
            Files.setLastModifiedTime(export, Files.getLastModifiedTime(file));
            Workbench.open(Map.of("TIDEMARK_HOME", folder.resolve(job).toString()), Keychain.none())
                    .schedules()
                    .once(killing);
        }

        assertThat(begun).containsExactly(RunRecord.Kind.REPAIR);
    }

    @Test
    void tellsTheNextTimesOrWhatIsWrong() {
        Instant now = Instant.parse("2026-01-01T00:00:00Z");

        assertThat(Schedules.nextTimes("30 6 * * *", "Asia/Tokyo", now, 2))
                .map(String::valueOf)
                .containsExactly("2026-01-02T06:30+09:00[Asia/Tokyo]", "2026-01-03T06:30+09:00[Asia/Tokyo]");
        assertThatThrownBy(() -> Schedules.nextTimes("30 6", "", now, 2))
                .isInstanceOf(TidemarkException.class)
                .hasMessageContaining("five fields");
    }

    private ScheduleStatus status(Instant elsewhere) {
        return workbench.schedules().status(ExportRef.of(file), elsewhere).orElseThrow();
    }
}
