package dev.tidemark.desktop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.firestore.Firestore;
import dev.tidemark.api.RunOptions;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.secrets.Keychain;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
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
            pilot.see("home.city | Lyon | Graz");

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

            Files.delete(desk.workbench().home().resolve("users.jsonl"));
            pilot.menu("Preview again");
            pilot.click("Plan");
            pilot.click("Open Settings");
            pilot.find("#source-path", Node.class);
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

    @Test
    void whatWasBrowsedIsWhatIsExportedAndAWarningOutlastsAQuietRun() throws Exception {
        String project = LocalFirestore.newProject();
        Firestore client = FirestoreServer.shared().client(project);
        LocalFirestore.write(
                client,
                Map.of(
                        "shops/a/orders/old", order("paid", "2020-01-01"),
                        "shops/a/orders/open", order("open", "2024-01-01"),
                        "shops/b/orders/wanted", order("paid", "2024-01-01")));
        desk.firestore("shop", project);
        desk.duckDb("local");
        try (Pilot pilot = new Pilot(desk)) {
            pilot.click("shop");
            pilot.fill("#entry", "shops/{shop}/orders");
            pilot.click("#look");
            pilot.see("3 documents");
            pilot.fill("#browseFilter", "status is paid");
            pilot.click("#look");
            pilot.see("Write conditions such as");
            pilot.fill("#browseFilter", "status == paid");
            pilot.fill("#startDate", "2023-01-01");
            pilot.click("#look");
            pilot.see("1 document");
            pilot.click("Fields");
            pilot.see("status | text | 100% | paid");
            pilot.assertNamed();
            pilot.click("#exportBrowsed");
            pilot.see("Only where status == paid. From 2023-01-01 on.");
            pilot.click("#create");
            pilot.see("Documents by updatedAt");
            ExportRef export = desk.workbench().exports().find("shops_orders");
            desk.workbench().operations().run(export, RunOptions.DEFAULT, event -> {});
            assertThat(desk.value(export, "SELECT string_agg(_id) FROM shops_orders"))
                    .isEqualTo("wanted");

            LocalFirestore.write(
                    client,
                    Map.of(
                            "shops/b/orders/odd",
                            Map.of("status", "paid", "n", "many", "updatedAt", Date.from(Instant.now()))));
            desk.workbench().operations().run(export, RunOptions.DEFAULT, event -> {});
            pilot.run(() ->
                    pilot.workspace().exports().edit(export, text -> text.withLookback(Duration.ZERO), problem -> {}));
            pilot.see("Lookback | none");
            desk.workbench().operations().run(export, RunOptions.DEFAULT, event -> {});
            pilot.menu("Preview again");
            pilot.see("Documents to read | 0");
            pilot.see("1 value of n went to _extra");
            pilot.click("Open Schema");
            pilot.see("Fill rates are of");

            pilot.click("#verify");
            Node compare = pilot.find("#compare", Node.class);
            pilot.until(
                    "the focus on Compare",
                    () -> compare.equals(compare.getScene().getFocusOwner()));
            pilot.push(KeyCode.ENTER);
            pilot.see("The table matches the source: 2 documents");
            pilot.click("#closeVerify");

            desk.bigQuery("warehouse");
            pilot.until(
                    "the new connection",
                    () -> pilot.workspace().connections().all().get().size() == 3);
            pilot.menu("Replace the Firebase extension…");
            pilot.fill(
                    "#parameters",
                    desk.write("users.env", "COLLECTION_PATH=users\nDATASET_ID=raw\nTABLE_ID=users\n")
                            .toString());
            pilot.assertNamed();
            pilot.click("#replaceExtension");
            pilot.see("users_raw_changelog");
        } finally {
            client.shutdown();
        }
    }

    private static Map<String, Object> order(String status, String day) {
        return Map.of("status", status, "n", 1, "updatedAt", Date.from(Instant.parse(day + "T00:00:00Z")));
    }
}
