package dev.tidemark.desktop;

import com.google.cloud.firestore.Firestore;
import dev.tidemark.api.RunOptions;
import dev.tidemark.testkit.data.Orders;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.workbench.editing.BulkEdits;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.secrets.Keychain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javafx.scene.Node;

/** Keeps a whole database, lets things go wrong with it, and takes pictures. See {@code src/desktop/drive}. */
public final class DatabaseTour {
    private static final String PROJECT = "shop-prod";

    private final Desk desk;
    private final Pilot pilot;
    private final Camera camera;
    private final Project shop = FirestoreServer.shared().project(PROJECT);

    private DatabaseTour(Desk desk, Pilot pilot, Camera camera) {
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
        try (Pilot pilot = Pilot.atOverview(desk)) {
            DatabaseTour tour = new DatabaseTour(
                    desk,
                    pilot,
                    new Camera(pilot, Path.of(arguments[1]), List.of(arguments).contains("all")));
            tour.keep();
            tour.trouble();
            tour.select();
        }
        System.exit(0);
    }

    private void keep() throws IOException {
        Map.of(
                        "orders",
                        4_180,
                        "products",
                        286,
                        "reviews",
                        940,
                        "shipments",
                        2_970,
                        "coupons",
                        48,
                        "invoices",
                        1_655,
                        "sessions",
                        9_200)
                .forEach(shop::generateOrders);
        write("customers", 1_310);
        write("customers/n-1/addresses", 12);
        pilot.see("Welcome");
        camera.shoot("welcome");
        desk.firestore(PROJECT, PROJECT);
        desk.bigQuery("warehouse");
        pilot.see("Your source is connected");
        pilot.click("#keepFirst");
        pilot.fill("#keepName", "shop");
        pilot.find("#keepNext", Node.class);
        camera.shoot("keep-connect");
        pilot.click("#keepNext");
        pilot.click("sessions");
        camera.shoot("keep-choose");
        pilot.click("#keepNext");
        pilot.find("#tables", Node.class);
        camera.shoot("keep");
        System.setProperty("tidemark.launcher", "tidemark");
        desk.systemctl("exit 0");
        pilot.click("Start");
        awaitRuns();
    }

    private void trouble() throws IOException {
        ExportRef file = desk.workbench().exports().find("shop");
        shop.denyPermission();
        run(file, "shipments");
        shop.heal();

        for (int pass = 0; pass < 3; pass++) {
            pilot.click("#runEverything");
            awaitRuns();
        }
        GoogleServer.shared().execute("DELETE FROM raw.reviews WHERE number BETWEEN 100 AND 106");
        desk.workbench().operations().verify(new ExportRef(file.file(), "reviews"), event -> {});
        shop.denyPermission();
        run(file, "invoices");
        shop.heal();
        desk.workbench()
                .exports()
                .bulk(BulkEdits.Overrides.REPLACED)
                .pause(List.of(new ExportRef(file.file(), "coupons")), true);

        pilot.click("shop");
        pilot.click("#holdNew");
        write("returns", 130);
        pilot.until(
                "the file",
                () -> pilot.workspace().exports().open().get().text().contains("hold"));
        pilot.click("#lookForMembers");
        pilot.click("returns");
        camera.shoot("members");
        pilot.click("Schedule");
        camera.shoot("members-schedule");
        pilot.click("orders");
        pilot.click("Plan");
        pilot.see("Previewed");
        camera.shoot("member");
        pilot.click("#showOverview");
    }

    private void select() throws IOException {
        pilot.seeTable("shop.coupons", "Paused");
        pilot.tickTable("shop.reviews");
        camera.shoot("overview-one");
        pilot.tickTable("shop.invoices");
        camera.shoot("overview");
        for (String action : List.of("Follow…", "Alerts…", "Verify")) {
            pilot.click(action);
            pilot.until("the dialog", () -> !pilot.front().equals(pilot.stage()));
            camera.shoot(action.replaceAll("\\W+", "").toLowerCase(Locale.ROOT) + "-many");
            pilot.run(() -> pilot.front().hide());
        }
        pilot.click("shop");
        for (String action : List.of("Deploy…", "Rename…")) {
            pilot.menu(action);
            camera.shoot(action.replaceAll("\\W+", "").toLowerCase(Locale.ROOT));
            pilot.run(() -> pilot.front().hide());
        }
    }

    private void run(ExportRef file, String member) {
        desk.workbench().operations().run(new ExportRef(file.file(), member), RunOptions.DEFAULT, event -> {});
    }

    private void awaitRuns() {
        pilot.until("the runs to begin", () -> pilot.workspace().queue().busy().get());
        pilot.until("the runs to end", () -> !pilot.workspace().queue().busy().get());
    }

    private void write(String collection, int count) {
        Firestore client = FirestoreServer.shared().client(PROJECT);
        LocalFirestore.write(
                client,
                IntStream.range(0, count)
                        .boxed()
                        .collect(Collectors.toMap(
                                number -> collection + "/n-" + number, number -> Orders.order(50_000 + number))));
        client.shutdown();
    }
}
