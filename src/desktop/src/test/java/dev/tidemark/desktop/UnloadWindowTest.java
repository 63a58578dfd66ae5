package dev.tidemark.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.secrets.Keychain;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnloadWindowTest {
    @Test
    void browsesTicksSeesTheDryRunAndWatchesEachStream(@TempDir Path home) throws Exception {
        GoogleServer google = GoogleServer.shared();
        google.reset();
        google.execute("""
                CREATE TABLE scratch.visits AS
                SELECT id, CONCAT('page-', CAST(id AS STRING)) AS page, 'private' AS address
                FROM UNNEST(GENERATE_ARRAY(1, 300)) AS id""");
        Desk desk = new Desk(home, Keychain.none());
        desk.bigQuery("warehouse");
        Path folder = home.resolve("out");

        try (Pilot pilot = new Pilot(desk)) {
            pilot.click("#welcomeUnload");
            pilot.see("No tables here");
            pilot.choose("#dataset", 1);
            pilot.click("visits");
            pilot.see("Result | 3 columns");
            pilot.click("#tickAll");
            pilot.see("Tick at least one column");
            for (String column : List.of("id", "address")) {
                Node cell = pilot.find(column, Node.class);
                pilot.click(pilot.get(() -> cell.getParent().lookup(".check-box")));
            }
            pilot.see("2 of 3 ticked");
            pilot.click("#tickAll");
            pilot.click("address");
            pilot.push(KeyCode.SPACE);
            pilot.fill("#filter", "id <= 200");
            pilot.fill("#target", folder.toString());
            pilot.choose("#newFormat", 1);
            pilot.choose("#whenTaken", 1);
            pilot.see("Result | 2 columns");
            pilot.assertNamed();
            pilot.click("#previewRows");
            pilot.see("100 rows. No file was written.");
            pilot.see("page-");
            pilot.click("#closeRows");
            assertThat(folder).doesNotExist();
            pilot.click("#createAndUnload");
            pilot.seeRow("visits-unload", "Succeeded", "Wrote 200 rows.");
            pilot.see("Files go to " + folder);
            pilot.click("#openFolder");
            pilot.until(
                    "the folder to open",
                    () -> pilot.browsed().equals(List.of(folder.toUri().toString())));
            assertThat(pilot.get(pilot::words)).doesNotContain("Schema", "Verify", "Follow", "Watermark");

            pilot.click("Settings");
            pilot.fill("#source-maxParallelism", "3");
            assertThat(pilot.get(pilot::words)).contains("Filter", "File size").doesNotContain("Cursor", "AWS profile");
            pilot.assertNamed();
            pilot.click("#saveSettings");
            pilot.until("the file to be saved", () -> !pilot.words().contains("Not saved"));
            google.inject(Fault.on(Call.READ_ROWS).containing("streams/1").stallStream(0));
            pilot.menu("Run with options…");
            pilot.fill("#date", "31.1.2025");
            pilot.see("Write a day such as");
            assertThat(pilot.get(pilot::words)).doesNotContain("--since");
            pilot.fill("#date", "2025-01-30..2025-01-31");
            assertThat(pilot.get(pilot::words)).doesNotContain("Write a day such as");
            pilot.fill("#date", "2025-01-31");
            pilot.click("#runWithOptions");
            pilot.seeRow("Stream 1", "Written");
            pilot.seeRow("Stream 2", "Reading");
            pilot.click("#stop");
            pilot.seeRow("Stream 2", "Stopped");
            pilot.see("starts the unload over");
            assertThat(desk.workbench().history().recent(1).get(0).options().date())
                    .isEqualTo("2025-01-31");

            pilot.click("History");
            pilot.see("Succeeded");
            assertThat(pilot.get(pilot::words)).doesNotContain("Watermark");
        }

        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".csv")).toList()) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        assertThat(lines.stream().distinct()).hasSize(201).contains("200,\"page-200\"");
    }
}
