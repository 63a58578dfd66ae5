package dev.tidemark.desktop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.cloud.firestore.Firestore;
import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.ui.Switch;
import dev.tidemark.testkit.data.Orders;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.secrets.Keychain;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import javafx.scene.Node;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FirestoreWindowTest {
    private final String projectId = LocalFirestore.newProject();
    private final Project project = FirestoreServer.shared().project(projectId);
    private final GoogleServer google = GoogleServer.shared();
    private Desk desk;

    @BeforeEach
    void connect(@TempDir Path home) {
        google.reset();
        desk = new Desk(home, Keychain.inMemory());
        desk.firestore("shop", projectId);
        desk.bigQuery("warehouse");
    }

    @Test
    @Tag("slow")
    void takesFourteenCollectionsThroughTheQueueIntoBigQuery() throws Exception {
        IntStream.rangeClosed(1, 14).forEach(number -> project.generateOrders("shop" + number, 10 * number));
        project.generateOrders("audit", 5);
        try (Pilot pilot = new Pilot(desk)) {

            pilot.click("shop");
            pilot.push(KeyCode.RIGHT);
            pilot.see("audit");
            pilot.fill("#search", "SHOP");
            pilot.tick("shop");
            pilot.click("Export 14 ticked…");
            pilot.fill("#newStaging", "gs://staging/tidemark");
            pilot.click("#createAndRun");
            pilot.seeNotification("All 14 runs succeeded");
            pilot.click("#showOverview");
            pilot.seeTable("shop1", "Healthy", "10");
        }
        IntStream.rangeClosed(1, 14)
                .forEach(number -> assertThat(count("shop" + number)).isEqualTo(10L * number));
        assertThat(google.tables("raw")).doesNotContain("audit");
        assertThat(google.objects("staging")).isEmpty();
    }

    @Test
    void checksThenVerifiesAtAKnownCostAndRepairs() throws Exception {
        project.generateOrders("orders", 50);
        ExportRef export = desk.export("orders", """
                source: {connection: shop, collection: orders}
                cursor: {field: updatedAt, lookback: 0s}
                destination: {connection: warehouse, table: orders}
                """);
        desk.workbench().operations().run(export, RunOptions.DEFAULT, event -> {});
        google.execute("DELETE FROM raw.orders WHERE number IN (3, 4)");
        try (Pilot pilot = new Pilot(desk)) {
            pilot.see("Documents to read");
            google.deny("bigquery.tables.updateData");
            pilot.click("#check");
            pilot.see("A run would fail");
            pilot.see("bigquery.tables.updateData");
            google.allow("bigquery.tables.updateData");
            pilot.click("#checkAgain");
            pilot.see("Ready to run");
            pilot.push(KeyCode.ESCAPE);
            pilot.seeNoDialog();

            pilot.click("#verify");
            pilot.see("Comparing 50 documents costs");
            long quoted = project.billedReads();
            pilot.click("#closeVerify");
            pilot.seeRow("orders (Verify)", "Stopped");
            assertThat(project.billedReads()).as("reads after declining").isEqualTo(quoted);

            pilot.click("#verify");
            pilot.click("#compare");
            pilot.see("2 missing, 0 stale, 0 deleted");
            pilot.see("orders/");
            pilot.click("#repair");
            pilot.see("Repaired 2 documents");
            pilot.click("#verifyAgain");
            pilot.click("#compare");
            pilot.see("The table matches the source: 50 documents");
        }
        assertThat(count("orders")).isEqualTo(50L);
    }

    @Test
    void asksBeforeQuittingInMidRunAndOffersToResumeAfterTheNextStart() throws Exception {
        project.generateOrders("orders", 300);
        desk.export(
                "orders",
                "source: {connection: shop, collection: orders}\ndestination: {connection: warehouse, table: orders}\n");
        google.setLoadDuration(Duration.ofHours(1));
        try (Pilot pilot = new Pilot(desk)) {
            pilot.click("#run");
            pilot.seeRow("Batch 1", "Loading");
            pilot.menu("Quit");
            pilot.click("Cancel");
            pilot.seeRow("orders", "Loading");
            pilot.menu("Quit");
            pilot.click("Stop and quit");
            pilot.until("the window to close", () -> !pilot.stage().isShowing());
        }
        google.setLoadDuration(Duration.ZERO);
        try (Pilot pilot = new Pilot(desk)) {
            pilot.seeRow("orders", "Stopped");
            pilot.click("#resumeRun");
            pilot.seeRow(
                    "orders",
                    "Succeeded",
                    "Resumed: read 0 more, published 300. The table matches the source: 300 documents, 300 live rows.");
        }
        assertThat(count("orders")).isEqualTo(300L);
    }

    @Test
    void followsAtTheFlipOfASwitchAndCatchesUpAfterAPause() throws Exception {
        addOrder(1);
        desk.export(
                "orders",
                "source: {connection: shop, collection: orders}\ndestination: {connection: warehouse, table: orders}\n");

        try (Pilot pilot = new Pilot(desk)) {
            pilot.see(" a month");
            pilot.click("Settings");
            pilot.fill("#flush", "200ms");
            pilot.click("#saveSettings");
            pilot.until("the file to be saved", () -> !pilot.words().contains("Not saved"));
            Switch follow = pilot.find("#follow", Switch.class);
            pilot.click(follow);
            pilot.choose("#keeper", 2);
            pilot.click("#saveFreshness");
            pilot.seeRow("orders (Follow)", "Following");
            assertThat(pilot.get(follow::isSelected)).isTrue();

            addOrder(100);
            pilot.seeRow("orders (Follow)", "Following", "2");
            pilot.see("1 change heard");
            pilot.see("1 following");
            assertThat(count("orders_latest")).isEqualTo(2L);
            pilot.click("Data");
            pilot.choose("#relation", 1);
            pilot.click("Show for under $0.01");
            pilot.find("new-100", Node.class);

            pilot.click(follow);
            pilot.until("the switch to go off", () -> !follow.isSelected());
            addOrder(101);
            pilot.click("#resumeRun");
            pilot.seeRow("orders (Follow)", "Following");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> count("orders_latest").equals(3L));

            pilot.menu("Quit");
            pilot.see("Following ends with the window");
            pilot.click("Stop and quit");
            pilot.until("the window to close", () -> !pilot.stage().isShowing());
        }
    }

    private void addOrder(int number) {
        Firestore client = FirestoreServer.shared().client(projectId);
        LocalFirestore.write(client, Map.of("orders/new-" + number, Orders.order(number)));
        client.shutdown();
    }

    private Object count(String table) {
        return google.query("SELECT COUNT(*) AS n FROM raw." + table).get(0).get("n");
    }
}
