package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a run over files reads, and what it claims. */
class FileTrackingTest {
    private static final String OLD = OnBothWarehouses.line("a", 0, "'n':1");
    private static final String NEWER = OnBothWarehouses.line("b", 60, "'n':1");
    private static final String NEWEST = OnBothWarehouses.line("c", 120, "'n':1");

    private Rig rig;

    @BeforeEach
    void open(@TempDir Path folder) {
        rig = new Rig(Rig.Into.DUCKDB, folder);
        rig.lines(OLD, NEWER);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void theSameContentIsNotReadAgainAndAnEditIsWhateverTheFilesTime() throws IOException {
        rig.run();
        rig.lines(OLD, NEWER);
        assertRun(0, Verdict.Outcome.MATCHES);
        Path file = rig.folder.resolve("data.jsonl");
        FileTime modified = Files.getLastModifiedTime(file);
        rig.lines(OLD.replace("'n':1", "'n':2"), NEWER);
        Files.setLastModifiedTime(file, modified);

        assertRun(2, Verdict.Outcome.MATCHES);

        assertThat(rig.values("SELECT n FROM orders_latest ORDER BY id")).containsExactly(2L, 1L);
    }

    @Test
    void underACursorOnlyNewerRecordsLeaveTheTableKnownToMatch() {
        rig.settings = "cursor: at";
        rig.run();
        rig.lines(OLD, NEWER, NEWEST);
        assertRun(2, Verdict.Outcome.MATCHES);

        rig.lines(OLD.replace("'n':1", "'n':2"), NEWER, NEWEST);
        assertRun(1, Verdict.Outcome.UNCHECKED);
        assertRun(0, Verdict.Outcome.UNCHECKED);

        rig.tidemark().repair(false, event -> {});
        assertRun(0, Verdict.Outcome.MATCHES);
    }

    private void assertRun(long read, Verdict.Outcome outcome) {
        RunSummary run = rig.run();
        assertThat(run.read()).isEqualTo(read);
        assertThat(run.verdict().outcome()).isEqualTo(outcome);
    }
}
