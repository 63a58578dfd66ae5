package dev.tidemark.desktop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.cloud.firestore.Firestore;
import com.sun.net.httpserver.HttpServer;
import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.overview.OverviewTable;
import dev.tidemark.testkit.data.Orders;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.secrets.Keychain;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Many tables at once. */
class OverviewWindowTest {
    private Desk desk;

    @BeforeEach
    void makeDesk(@TempDir Path home) {
        desk = new Desk(home, Keychain.inMemory());
    }

    @Test
    void runsVerifiesAndChangesWhatIsSelected() throws Exception {
        ExportRef north = desk.orders("north", 4);
        ExportRef south = desk.orders("south", 6);
        ExportRef west = desk.orders("west", 2);
        Path lines = desk.workbench().home().resolve("west.jsonl");
        Files.delete(lines);
        List<String> posts = new CopyOnWriteArrayList<>();
        HttpServer hook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        hook.createContext("/", exchange -> {
            posts.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        hook.start();
        try (Pilot pilot = Pilot.atOverview(desk)) {
            pilot.click("#runEverything");
            pilot.seeTable("north", "Healthy", "4", "just now");
            pilot.seeTable("south", "Healthy", "6");
            pilot.seeTable("west", "Failed");
            assertThat(names(pilot)).containsExactly("west", "north", "south");
            pilot.assertNamed();

            pilot.click("west");
            pilot.see("west: ");
            pilot.click("north");
            pilot.see("Documents to read");
            assertThat(pilot.get(pilot::words)).doesNotContain("west: ");

            desk.orders("west", 2);
            pilot.push(KeyCode.SHORTCUT, KeyCode.DIGIT0);
            pilot.tickTable("west");
            pilot.click("Run");
            pilot.seeTable("west", "Healthy");
            pilot.see("west: Failed just now");
            pilot.see("Failed this week | 1");

            desk.orders("south", 5);
            pilot.tickTable("south");
            pilot.click("Verify");
            pilot.see("that is 8 documents");
            pilot.click("#confirm");
            pilot.seeTable("south", "Differs");
            pilot.see("2 selected");

            pilot.click("Schedule…");
            pilot.click("Every 15 min");
            pilot.choose("#keeper", 1);
            pilot.click("#saveFreshness");
            pilot.see("2 tables have a schedule that nothing keeps");
            pilot.click("Pause");
            pilot.seeTable("west", "Paused");
            pilot.seeTable("south", "Differs", "paused");

            pilot.click("Alerts…");
            pilot.find("#testAlerts", Node.class);
            pilot.fill("#alertWebhook", "http://127.0.0.1:" + hook.getAddress().getPort() + "/token");
            pilot.click("#testAlerts");
            pilot.see("The test message was accepted");
            pilot.click("Close");

            pilot.click("#group-attention");
            pilot.see("1 selected");
            forSelected(pilot, "Duplicate…");
            pilot.fill("#newName", "north");
            pilot.click("#useName");
            pilot.see("There is already an export north");
            pilot.fill("#newName", "east");
            pilot.click("#useName");
            pilot.seeNoDialog();
            forSelected(pilot, "Rename…");
            pilot.fill("#newName", "austral");
            pilot.click("#useName");
            pilot.tickTable("austral");
            pilot.seeTable("austral", "Differs");
            pilot.click("#group-all");
            pilot.fill("#tableSearch", "west");
            pilot.tickTable("west");
            forSelected(pilot, "Remove…");
            pilot.see("Remove west?");
            pilot.click("#confirm");
            pilot.see("No table fits the filter");
        } finally {
            hook.stop(0);
        }

        Exports exports = desk.workbench().exports();
        assertThat(exports.list()).extracting(ExportFile::name).containsExactly("austral", "east", "north");
        assertThat(desk.read(exports.find("austral")))
                .startsWith("# Orders, for the finance team.")
                .contains("schedule: every 15m", "paused: true", "${keychain:shared.webhook}");
        assertThat(desk.read(exports.find("east"))).contains("table: east");
        assertThat(desk.read(north)).doesNotContain("schedule", "webhook");
        assertThat(desk.workbench().history().of(exports.find("austral"), 9))
                .extracting(RunRecord::export)
                .containsExactly("austral", "austral");
        assertThat(List.of(south.file(), west.file())).noneMatch(Files::exists);
        assertThat(posts).singleElement().asString().contains("test");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void keepsADatabaseInOneFileAndAsksBeforeItTakesANewCollection() throws Exception {
        GoogleServer google = GoogleServer.shared();
        google.reset();
        String projectId = LocalFirestore.newProject();
        Project project = FirestoreServer.shared().project(projectId);
        project.generateOrders("sessions", 3);
        Firestore client = FirestoreServer.shared().client(projectId);
        LocalFirestore.write(
                client,
                Stream.of("a", "b", "c", "d", "e", "a/notes/1", "a/notes/2")
                        .collect(Collectors.toMap(path -> "orders/" + path, path -> Orders.order(1))));
        client.shutdown();
        desk.firestore("shop", projectId);
        desk.bigQuery("warehouse");
        desk.systemctl("exit 0");
        System.setProperty("tidemark.launcher", "tidemark");
        try (Pilot pilot = Pilot.atOverview(desk)) {
            pilot.see("Your source is connected");
            pilot.click("#keepFirst");
            pilot.see("Keep this database in BigQuery");
            pilot.click("#keepNext");
            pilot.click("sessions");
            pilot.see("1 of 2 ticked");
            pilot.click("#keepNext");
            pilot.see("Tables | 2 | 7 documents");
            pilot.assertNamed();
            assertThat(desk.workbench().exports().list()).isEmpty();
            pilot.click("Start");
            pilot.seeTable("shop.orders", "Healthy", "5");
            pilot.seeTable("shop.orders_notes", "Healthy", "2");
            pilot.until("the scheduler", desk.workbench().schedules()::installed);
            assertThat(monthlyCosts(pilot)).hasSize(2).allMatch(dollars -> dollars != null && dollars > 0);

            pilot.tickTable("shop.orders");
            pilot.click("Follow…");
            pilot.click("#saveFreshness");
            pilot.seeTable("shop.orders", "no follower");
            assertThat(monthlyCosts(pilot))
                    .as("without the estimate for another schedule")
                    .containsOnlyOnce((Double) null);

            pilot.click("2 tables");
            pilot.see("sessions | Left out");
            pilot.click("#holdNew");
            project.generateOrders("returns", 4);
            pilot.until(
                    "the file",
                    () -> pilot.workspace().exports().open().get().text().contains("hold"));
            pilot.click("#lookForMembers");
            pilot.see("Held");
            pilot.click("returns");
            assertThat(google.tables("raw")).doesNotContain("returns");
            pilot.click("#admitMember");
            pilot.click("#showOverview");
            pilot.seeTable("shop.returns", "Healthy", "4");
        } finally {
            System.clearProperty("tidemark.launcher");
        }

        Exports exports = desk.workbench().exports();
        assertThat(exports.list()).hasSize(1);
        assertThat(exports.tables())
                .extracting(
                        ExportFile::name, table -> table.outline().schedule().run())
                .containsExactly(
                        tuple("shop.orders", "follow"),
                        tuple("shop.orders_notes", "every 1h"),
                        tuple("shop.returns", "every 1h"));
        assertThat(google.tables("raw"))
                .contains("orders", "orders_notes", "returns")
                .doesNotContain("sessions");
    }

    private static List<Double> monthlyCosts(Pilot pilot) {
        return pilot.get(() -> pilot.workspace().summaries().all().get().values().stream()
                .map(ExportSummary::dollarsPerMonth)
                .toList());
    }

    private static List<String> names(Pilot pilot) {
        OverviewTable table = pilot.find("#summaries", OverviewTable.class);
        return pilot.get(
                () -> table.getItems().stream().map(row -> row.get().name()).toList());
    }

    private static void forSelected(Pilot pilot, String action) {
        MenuItem item = pilot.find("#moreForSelected", MenuButton.class).getItems().stream()
                .filter(each -> action.equals(each.getText()))
                .findFirst()
                .orElseThrow();
        pilot.until(action, () -> !item.isDisable());
        pilot.run(item::fire);
    }
}
