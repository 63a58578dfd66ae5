package dev.tidemark.desktop.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Verdict;
import dev.tidemark.desktop.Desk;
import dev.tidemark.desktop.DeskTest;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.LastRun;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.secrets.Keychain;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LastRunsTest extends DeskTest {
    private final ObjectProperty<Instant> now = new SimpleObjectProperty<>(Instant.parse("2026-01-05T06:00:00Z"));
    private final List<String> asked = new CopyOnWriteArrayList<>();

    @Test
    void asksOnlyAboutScheduledExportsAndAgainOnlyIfThatCanHelp() {
        desk.bigQuery("warehouse");
        String yaml =
                "source: {type: file, path: none.jsonl}\nkey: id\ndestination: {connection: warehouse, table: t}\n";
        desk.export("by-hand", yaml);
        desk.export("denied", yaml + "schedule: every 1h\n");
        ExportRef hourly = desk.export("hourly", yaml + "schedule: every 1h\n");
        ExportList exports = new ExportList(desk.workbench().exports(), loop.background());
        Previews none = new Previews(export -> null, new SimpleObjectProperty<>(), new RunBoard(), loop.background());
        LastRuns lastRuns = new LastRuns(this::ask, exports, none, now, loop.background());

        exports.reload();
        loop.until(() -> lastRuns.of(hourly) != null);
        now.set(now.get().plusSeconds(1));
        now.set(now.get().plus(LastRuns.KEPT));
        loop.until(() -> lastRuns.answers().get().get(hourly).asked().equals(now.get()));

        assertThat(asked).containsExactly("denied", "hourly", "hourly");
    }

    @Test
    void aRunOfThisMachineIsNotTakenForAnothersWhenTheClocksDiffer() {
        String id = desk.workbench()
                .operations()
                .run(desk.orders("orders", 2), RunOptions.DEFAULT, event -> {})
                .runId();
        RunRecord here = desk.workbench().history().latest().get(0);
        Instant later = here.updated().plusSeconds(90);

        assertThat(Latest.of(here, new LastRun(id, later, 2, null)).elsewhere()).isFalse();
        assertThat(Latest.of(here, new LastRun("older", here.updated().minusSeconds(90), 7, null))
                        .published())
                .isEqualTo(2);
        assertThat(Latest.of(here, new LastRun("newer", later, 7, null)))
                .extracting(Latest::elsewhere, Latest::time, Latest::published)
                .containsExactly(true, later, 7L);
    }

    @Test
    void aRunOrARepairOfThisMachineIsElsewhereOnlyForAnother(@TempDir Path otherHome) {
        Workbench here = desk.workbench();
        Workbench other = new Desk(otherHome, Keychain.none()).workbench();
        ExportRef export = desk.orders("orders", 2);
        here.operations().run(export, RunOptions.DEFAULT, event -> {});
        assertThat(LastRuns.elsewhere(here, export)).isEmpty();

        desk.orders("orders", 5);
        here.operations().repair(export, false, event -> {});

        assertThat(LastRuns.elsewhere(here, export)).isEmpty();
        assertThat(LastRuns.elsewhere(other, export)).map(LastRun::published).contains(3L);
    }

    @Test
    void aRunOfAnotherMachineThatFoundNothingStillShowsAsTheLastCheck(@TempDir Path otherHome) {
        Workbench here = desk.workbench();
        Workbench other = new Desk(otherHome, Keychain.none()).workbench();
        ExportRef export = desk.orders("orders", 2);
        here.operations().run(export, RunOptions.DEFAULT, event -> {});
        RunRecord own = here.history().latest().get(0);

        RunSummary quiet = other.operations().run(export, RunOptions.DEFAULT, event -> {});
        LastRun there = LastRuns.elsewhere(here, export).orElseThrow();

        assertThat(Checked.of(own, there))
                .isEqualTo(new Checked(Verdict.Outcome.MATCHES, quiet.verdict().checkedAt(), quiet.verdict(), true));
        assertThat(Latest.of(own, there))
                .extracting(Latest::elsewhere, Latest::published)
                .containsExactly(true, 0L);
        assertThat(LastRuns.elsewhere(other, export)).isEmpty();
    }

    private Optional<LastRun> ask(ExportRef file) {
        asked.add(file.name());
        if (file.file().endsWith("denied.yaml")) {
            throw TidemarkException.needsFix("Access is denied.", "Grant it.");
        }
        return Optional.of(new LastRun("run", Instant.EPOCH, 1, null));
    }
}
