package dev.tidemark.desktop;

import com.google.cloud.firestore.Firestore;
import com.google.cloud.firestore.WriteBatch;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.testkit.data.Orders;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.secrets.Keychain;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import javafx.scene.Node;
import javafx.scene.input.KeyCode;

/** Walks through every view and dialog against the local servers, and takes pictures. See {@code src/desktop/drive}. */
public final class Tour {
    private static final String PROJECT = "shop-prod";
    private static final int ORDERS = 24_000;

    private final Desk desk;
    private final Pilot pilot;
    private final Camera camera;
    private final Project shop = FirestoreServer.shared().project(PROJECT);
    private final GoogleServer google = GoogleServer.shared();
    private final Instant now = Instant.now();

    private Tour(Desk desk, Pilot pilot, Camera camera) {
        this.desk = desk;
        this.pilot = pilot;
        this.camera = camera;
    }

    /** @param arguments an empty home, the folder for the pictures, and {@code all} for more than the docs show */
    public static void main(String[] arguments) throws Exception {
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });

        Desk desk = new Desk(Path.of(arguments[0]), Keychain.inMemory());
        try (Pilot pilot = new Pilot(desk)) {
            Tour tour = new Tour(
                    desk,
                    pilot,
                    new Camera(pilot, Path.of(arguments[1]), List.of(arguments).contains("all")));
            tour.connect();
            tour.export();
            tour.tabs();
            tour.follow();
            tour.schedule();
            tour.unload();
            tour.waitingDeletes();
            tour.trouble();
        }
        System.exit(0);
    }

    private void connect() throws IOException {
        write("orders", 0, ORDERS);
        Map.of("customers", 3_100, "products", 860, "reviews", 12_400, "shipments", 19_700)
                .forEach(shop::generateOrders);
        pilot.see("Welcome");
        camera.shoot("welcome");
        pilot.click("#connect");
        pilot.fill("#name", PROJECT);
        pilot.fill("#project", PROJECT);
        camera.shoot("connection");
        pilot.click("Elasticsearch");
        pilot.fill("#url", "search.example.com:92x");
        pilot.click("#saveConnection");
        camera.shoot("connection-elasticsearch");
        pilot.click("DuckDB");
        camera.shoot("connection-duckdb");
        pilot.click("Firestore");
        pilot.choose("#login", 3);
        pilot.fill("#emulator", FirestoreServer.shared().hostAndPort());
        pilot.click("#saveConnection");
        pilot.seeNoDialog();
        pilot.click("orders");
        pilot.see("24,000 documents");
        pilot.fill("#browseFilter", "status == paid and total > 100");
        pilot.click("#look");
        pilot.see("reads billed");
        camera.shoot("browse");
        pilot.click("Fields");
        camera.shoot("browse-fields");
        for (String collection : List.of("orders", "customers", "products")) {
            pilot.tick(collection);
        }
        camera.shoot("ticked");
    }

    private void export() throws IOException {
        pilot.click("#exportTicked");
        pilot.click("#addDestination");
        pilot.fill("#name", "warehouse");
        pilot.fill("#project", GoogleServer.PROJECT);
        pilot.fill("#dataset", "raw");
        pilot.choose("#login", 3);
        pilot.fill("#endpoint", google.endpoint().toString());
        pilot.fill("#storageEndpoint", google.storageEndpoint().toString());
        pilot.click("#testConnection");
        pilot.find("#testResult", Node.class);
        camera.shoot("connection-bigquery");
        pilot.click("#saveConnection");
        pilot.fill("#newStaging", "gs://staging/tidemark");
        pilot.find("#create", Node.class);
        camera.shoot("create");
        pilot.click("#create");
        pilot.see("Next watermark");
        camera.shoot("plan-first");
        pilot.click("Schema");
        pilot.click("customer.id");
        pilot.click("#hash");
        pilot.see("hashed");
        pilot.until(
                "the hashes",
                () -> !pilot.workspace().previews().current().busy().get());
        camera.shoot("schema");
        pilot.click("Plan");
        pilot.menu("Run all exports");
        pilot.seeNotification("All 3 runs succeeded");
        camera.shootScreen("notification");
        camera.shoot("ran");

        write("orders", ORDERS, ORDERS + 11_000);
        pilot.run(() -> pilot.workspace()
                .exports()
                .edit(orders(), text -> text.withBatchBytes(2_000_000).with(List.of("readers"), "2"), problem -> {}));
        pilot.see("Documents to read | 11,0");
        pilot.see("Previewed");
        pilot.click("Data");
        pilot.click("Next run");
        pilot.see("from a sample");
        camera.shoot("data-sample");
        pilot.click("Plan");
        shop.limitRate(400);
        pilot.click("#run");
        pilot.seeRow("Loaded");
        camera.shoot("window");
        shop.limitRate(0);
        pilot.seeRow("orders", "Succeeded");
    }

    private void tabs() throws IOException {
        pilot.click("Data");

        pilot.click("Rows");
        pilot.see("This query costs");
        camera.shoot("data-cost");
        pilot.click("#ask");
        pilot.see("500 of 35,000 rows");
        pilot.click("#toggleRuns");
        camera.shoot("data");
        pilot.click("#saveRows");
        pilot.see("Saving costs");
        camera.shoot("data-save");
        pilot.click("#closeSave");
        pilot.click("Versions");
        pilot.fill("#documentId", "o-100007");
        pilot.see("This query costs");
        pilot.click("#ask");
        pilot.see("First seen");
        camera.shoot("data-versions");
        pilot.click("SQL");
        camera.shoot("data-sql");
        pilot.click("Settings");
        pilot.fill("#readers", "many");
        pilot.find("#settingsProblem", Node.class);
        camera.shoot("settings");
        pilot.click("#revert");
        pilot.click("History");
        pilot.see("Published");
        camera.shoot("history");
        pilot.click("Plan");
    }

    private void follow() throws IOException {
        pilot.click("Settings");
        pilot.fill("#flush", "2s");
        pilot.reveal("#flush");
        camera.shoot("settings-follow");
        pilot.click("#saveSettings");
        pilot.until("the file to be saved", () -> !pilot.words().contains("Not saved"));
        pilot.click("Plan");
        pilot.click("#follow");
        pilot.choose("#keeper", 2);
        pilot.click("#saveFreshness");
        pilot.seeRow("orders (Follow)", "Following");
        write("orders", ORDERS + 11_000, ORDERS + 11_040);
        pilot.seeRow("orders (Follow)", "40");
        camera.shoot("follow");
        pilot.click("#follow");
        pilot.see("Switched on again");
        camera.shoot("follow-off");
    }

    private void schedule() throws IOException {
        pilot.click("Schedule");
        pilot.fill("#scheduleRun", "mornings");
        pilot.see("is not installed");
        camera.shoot("schedule-mistake");
        pilot.fill("#scheduleRun", "0 6 * * MON-FRI");
        pilot.fill("#scheduleRepair", "0 3 * * SUN");
        pilot.fill("#scheduleZone", "Europe/Berlin");
        pilot.fill("#webhook", "https://chat.example/hooks/token");
        pilot.click("#saveSchedule");
        System.setProperty("tidemark.launcher", "tidemark");
        desk.systemctl("exit 0");
        pilot.click("#install");
        pilot.find("#uninstall", Node.class);
        camera.shoot("schedule");
        ExportRef reviews = desk.export("reviews", """
                source: {connection: shop-prod, collection: reviews}
                destination: {connection: warehouse, table: reviews}
                schedule: every 1h
                """);
        reviews.file().toFile().setLastModified(now.minus(Duration.ofDays(1)).toEpochMilli());
        pilot.click("Stale");
        pilot.see("Overdue since");
        camera.shoot("schedule-overdue");
        pilot.click("orders");
        pilot.click("Plan");
    }

    private void unload() throws IOException {
        google.deny("bigquery.tables.list");
        pilot.click("#newUnload");
        pilot.find("#catalogProblem", Node.class);
        camera.shoot("unload-denied");
        google.allow("bigquery.tables.list");
        pilot.click("Try again");
        pilot.see("products");
        camera.shoot("unload-empty");
        pilot.click("orders");
        pilot.click("receipt");
        pilot.push(KeyCode.SPACE);
        pilot.fill("#filter", "currency = 'EUR' AND paid");
        pilot.fill("#target", "s3://lake/orders/{date}/");
        pilot.find("#createAndUnload", Node.class);
        camera.shoot("unload");
        pilot.click("Query");
        pilot.fill("#query", "SELECT number, colour\nFROM raw.orders");
        pilot.find("#unloadProblem", Node.class);
        camera.shoot("unload-mistake");
        pilot.fill("#query", "SELECT number, status, currency, updatedAt\nFROM raw.orders\nWHERE paid");
        pilot.fill("#target", "gs://staging/orders/{date}/");
        pilot.choose("#newFormat", 1);
        pilot.find("#createAndUnload", Node.class);
        camera.shoot("unload-query");
        pilot.click("#createUnload");
        pilot.see("Files go to");
        pilot.click("Settings");
        pilot.fill("#source-maxParallelism", "4");
        pilot.click("#saveSettings");
        pilot.until("the file to be saved", () -> !pilot.words().contains("Not saved"));
        camera.shoot("unload-settings");
        pilot.click("Plan");
        pilot.see("Streams | 4");
        google.setRowsPerResponse(100);
        google.setReadRate(300);
        pilot.click("#run");
        pilot.seeRow("Stream 3", "Reading");
        camera.shoot("unload-run");
        google.setReadRate(0);
        pilot.seeRow("orders-unload", "Succeeded");
        pilot.click("History");
        camera.shoot("unload-history");
        pilot.click("Schedule");
        camera.shoot("unload-schedule");
        pilot.menu("Run with options…");
        camera.shoot("unload-options");
        pilot.click("Cancel");
        pilot.click("#check");
        pilot.find("#checkVerdict", Node.class);
        camera.shoot("unload-check");
        pilot.click("#closeCheck");
        pilot.click("#more");
        camera.shootScreen("unload-menu");
        pilot.push(KeyCode.ESCAPE);
        pilot.click("orders");
        pilot.click("Plan");
    }

    private void waitingDeletes() throws IOException {
        write("returns", ORDERS, ORDERS + 400);
        desk.export("returns", """
                source: {connection: shop-prod, collection: returns}
                cursor: updatedAt
                destination: {connection: warehouse, table: returns}
                """);
        pilot.click("returns");
        pilot.see("Documents to read | 400");
        pilot.click("#run");
        pilot.seeRow("returns", "Succeeded");
        Firestore client = FirestoreServer.shared().client(PROJECT);
        WriteBatch deletes = client.batch();
        IntStream.range(ORDERS, ORDERS + 260)
                .forEach(number -> deletes.delete(client.document("returns/o-" + (100_000 + number))));
        Futures.getUnchecked(deletes.commit());
        client.shutdown();
        pilot.click("#clearRuns");
        pilot.click("#run");
        pilot.seeRow("returns", "Differs");
        pilot.see("Previewed");
        camera.shoot("verdict");
        pilot.click("Ignore deletes…");
        camera.shoot("ignore-deletes");
        pilot.click("Save and run");
        pilot.seeRow("returns", "Succeeded");
        pilot.click("History");
        pilot.see("260 rows kept because deletes are ignored");
        camera.shoot("verdict-history");
        pilot.click("orders");
        pilot.click("Plan");
    }

    private void trouble() throws IOException {
        google.execute("DELETE FROM raw.orders WHERE number BETWEEN 100 AND 106");
        write("orders", 200, 203);
        pilot.click("#verify");
        pilot.find("#compare", Node.class);
        camera.shoot("verify-cost");
        pilot.click("#compare");
        pilot.find("#repair", Node.class);
        camera.shoot("verify");
        pilot.click("#closeVerify");
        google.deny("bigquery.tables.updateData");
        pilot.click("#check");
        pilot.see("A run would fail");
        camera.shoot("check");
        pilot.click("#closeCheck");
        shop.denyPermission();
        pilot.click("#run");
        pilot.seeRow("orders", "Failed");
        pilot.see("Try again");
        camera.shoot("failed");
        pilot.click("#more");
        camera.shootScreen("menu");
        pilot.push(KeyCode.ESCAPE);
        for (String item : List.of("Run with options…", "Connections…", "Delete…", "What the words mean")) {
            pilot.menu(item);
            camera.shoot(item.replaceAll("\\W+", "").toLowerCase(Locale.ROOT));
            pilot.run(() -> pilot.front().hide());
        }
        desk.export("search", """
                source: {type: elasticsearch, url: 'http://127.0.0.1:1', index: clicks, apiKey: '${keychain:search.apiKey}'}
                destination: {connection: warehouse, table: clicks}
                """);
        pilot.click("search");
        pilot.see("Enter a secret");
        camera.shoot("secret");
    }

    private ExportRef orders() {
        return desk.workbench().exports().find("orders");
    }

    /** Orders over the last month, more of them as it goes on, and fewer at night. */
    private void write(String collection, int from, int until) {
        Map<String, Map<String, Object>> documents = new HashMap<>();
        for (int number = from; number < until; number++) {
            double days = 30 * Math.pow(number / 35_000.0, 0.7);
            days += Math.sin(days * 2 * Math.PI / 7) * 0.35 + Math.sin(days * 2.3) * 0.12;
            Map<String, Object> order = Orders.order(until - from < 10 ? number + 1 : number);
            order.put("updatedAt", Date.from(now.minus(Duration.ofMinutes(Math.round((30.4 - days) * 24 * 60)))));
            documents.put(collection + "/o-" + (100_000 + number), order);
        }
        Firestore client = FirestoreServer.shared().client(PROJECT);
        LocalFirestore.write(client, documents);
        client.shutdown();
    }
}
