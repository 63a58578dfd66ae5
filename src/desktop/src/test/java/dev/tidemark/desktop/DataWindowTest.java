package dev.tidemark.desktop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunOptions;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.secrets.Keychain;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.TableCell;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataWindowTest {
    private Desk desk;

    @BeforeEach
    void makeDesk(@TempDir Path home) {
        desk = new Desk(home, Keychain.inMemory());
    }

    @Test
    void rowsAreSearchedLookedUpQueriedCopiedAndSaved() throws Exception {
        ExportRef export = desk.export(
                "users",
                "source: {type: file, path: ../users.jsonl}\nkey: id\ndestination: {type: duckdb, path: ../users.duckdb, table: users}\n");
        for (String city : List.of("Lyon", "Graz")) {
            desk.lines(
                    "users",
                    Stream.of(
                            "{\"id\":\"a\",\"home\":{\"city\":\"" + city + "\"},\"tags\":[\"new\"]}",
                            "{\"id\":\"b\",\"note\":\"=1+1\"}"));
            desk.workbench().operations().run(export, RunOptions.DEFAULT, event -> {});
        }
        Path saved = desk.workbench().home().resolve("saved.csv");
        try (Pilot pilot = new Pilot(desk)) {
            pilot.click("Data");
            pilot.see("2 rows");
            pilot.assertNamed();
            pilot.choose("#relation", 1);
            pilot.see("3 rows");
            pilot.fill("#valueSearch", "nowhere");
            pilot.see("No match");
            pilot.fill("#valueSearch", "");
            pilot.see("3 rows");
            pilot.fill("#condition", "note IS NOT NULL");
            pilot.click("#condition");
            pilot.push(KeyCode.ENTER);
            pilot.see("1 row");
            pilot.click("=1+1");
            pilot.push(KeyCode.SHORTCUT, KeyCode.C);
            pilot.until(
                    "the cell on the clipboard",
                    () -> "=1+1".equals(Clipboard.getSystemClipboard().getString()));

            pilot.click("#saveRows");
            pilot.fill("#saveFile", saved.toString());
            pilot.assertNamed();
            pilot.click("#writeFile");
            pilot.see("Saved 1 row.");
            pilot.click("#closeSave");
            assertThat(saved).content(UTF_8).contains("\"home_city\"", "\"'=1+1\"");

            pilot.click("Versions");
            pilot.fill("#documentId", "a");
            pilot.see("Changed | home.city | Lyon | Graz");

            pilot.click("SQL");
            pilot.fill("#sql", "DELETE FROM users");
            pilot.click("#ask");
            pilot.see("Only one SELECT");
            pilot.fill("#sql", "SELECT count(*) * 100 AS hundreds FROM users");
            pilot.click("#ask");
            pilot.find("300", Node.class);

            pilot.click("Schema");
            pilot.see("Fill rates are of 2 documents");
            pilot.click("#fieldSearch");
            pilot.fill("#fieldSearch", "tags");
            pilot.push(KeyCode.ENTER);
            pilot.click("#makeView");
            pilot.see("The view users_tags is ready.");
            pilot.click("#showView");
            pilot.find("new", TableCell.class);

            desk.export("users", desk.read(export) + "cursor: nowhere\n");
            pilot.click("Plan");
            pilot.click("Edit “Cursor”");
            pilot.until(
                    "the focus on the cursor",
                    () -> "cursor-field"
                            .equals(pilot.stage().getScene().getFocusOwner().getId()));
        }
    }

    @Test
    void bigQueryRunsNoQueryBeforeItsCostIsOnShow() throws Exception {
        GoogleServer google = GoogleServer.shared();
        google.reset();
        desk.bigQuery("warehouse");
        desk.lines("users", Stream.of("{\"id\":\"a\"}"));
        ExportRef export = desk.export(
                "users",
                "source: {type: file, path: ../users.jsonl}\nkey: id\ndestination: {connection: warehouse, table: users}\n");
        desk.workbench().operations().run(export, RunOptions.DEFAULT, event -> {});
        try (Pilot pilot = new Pilot(desk)) {
            pilot.see("Documents to read");
            pilot.click("Data");
            pilot.see("This query costs under $0.01");
            pilot.fill("#valueSearch", "A");
            Node show = pilot.find("Show for under $0.01", Node.class);
            assertThat(google.jobs()).noneMatch(job -> job.toString().contains("LIMIT 501"));

            pilot.click(show);
            pilot.see("1 row");
            assertThat(google.jobs())
                    .filteredOn(job -> job.toString().contains("LIMIT 501"))
                    .hasSize(1);
        }
    }
}
