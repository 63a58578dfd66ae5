package dev.tidemark.desktop;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.secrets.Keychain;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import javafx.scene.Scene;
import javafx.scene.control.MenuBar;
import javafx.scene.control.TreeView;
import javafx.scene.input.KeyCode;
import javafx.stage.Window;
import org.assertj.core.api.SoftAssertions;
import org.testfx.util.WaitForAsyncUtils;

/** What only a real window manager shows: that sizes stay, and that its keys arrive. See {@code src/desktop/drive}. */
public final class WindowManagerCheck {
    private WindowManagerCheck() {}

    /** @param arguments an empty home */
    public static void main(String[] arguments) throws Exception {
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        Desk desk = new Desk(Path.of(arguments[0]), Keychain.inMemory());
        desk.orders("orders", 1);
        SoftAssertions all = new SoftAssertions();
        for (List<Double> size : List.of(List.of(1500.0, 950.0), List.of(1024.0, 700.0), List.of(1400.0, 900.0))) {
            try (Pilot pilot = Pilot.atOverview(desk)) {
                settle();
                pilot.run(() -> {
                    pilot.stage().setWidth(size.get(0));
                    pilot.stage().setHeight(size.get(1));
                });
                all.assertThat(sizeOf(pilot, pilot.stage()))
                        .as("after resizing")
                        .isEqualTo(size);
            }
            try (Pilot pilot = Pilot.atOverview(desk)) {
                all.assertThat(sizeOf(pilot, pilot.stage()))
                        .as("after reopening")
                        .isEqualTo(size);
            }
        }
        try (Pilot pilot = Pilot.atOverview(desk)) {
            settle();
            pilot.push(KeyCode.ALT, KeyCode.F);
            settle();
            all.assertThat(pilot.get(() -> ((MenuBar) pilot.stage().getScene().lookup(".menu-bar"))
                            .getMenus()
                            .get(0)
                            .isShowing()))
                    .as("the File menu after Alt+F")
                    .isTrue();
            pilot.push(KeyCode.ESCAPE);
            pilot.run(() -> pilot.stage().setMaximized(true));
            List<Double> whole = sizeOf(pilot, pilot.stage());
            for (int round = 0; round < 6; round++) {
                for (String item : List.of("About Tidemark", "Connections…")) {
                    pilot.menu(item);
                    all.assertThat(sizeOf(pilot, pilot.get(pilot::front)).get(0))
                            .as(item)
                            .isBetween(480.0, 700.0);
                    pilot.run(() -> pilot.front().hide());
                }
            }
            all.assertThat(sizeOf(pilot, pilot.stage())).as("after dialogs").isEqualTo(whole);
        }
        try (Pilot pilot = Pilot.atOverview(desk)) {
            settle();
            all.assertThat(pilot.get(pilot.stage()::isMaximized))
                    .as("maximised after reopening")
                    .isTrue();
            pilot.run(() -> pilot.stage().setMaximized(false));
            all.assertThat(sizeOf(pilot, pilot.stage())).as("after restoring").isEqualTo(List.of(1400.0, 900.0));
        }
        all.assertAll();
        checkKeys(desk);
        System.out.println("Sizes stay, and keys arrive.");
        System.exit(0);
    }

    private static void checkKeys(Desk desk) throws TimeoutException {
        desk.connect("logs", new Connection.Type("elasticsearch"), Map.of("url", "http://127.0.0.1:1"));
        try (Pilot pilot = Pilot.atOverview(desk)) {
            Scene scene = pilot.get(pilot.stage()::getScene);
            pilot.seeTable("orders");
            pilot.click("#search");
            pilot.fill("#search", "ord");
            pilot.push(KeyCode.ENTER);
            pilot.see("Documents to read");

            pilot.click("#cursorName");
            pilot.until(
                    "the focus on the cursor's field",
                    () -> "cursor-field".equals(scene.getFocusOwner().getId()));

            pilot.fill("#search", "");
            TreeView<?> sources = pilot.find("#sources", TreeView.class);
            pilot.click("#search");
            for (int presses = 0; presses < 10 && !pilot.get(sources::isFocused); presses++) {
                pilot.push(KeyCode.TAB);
                WaitForAsyncUtils.waitForFxEvents();
            }
            pilot.until(
                    "a marked row in the tree",
                    () -> sources.isFocusVisible()
                            && !sources.getSelectionModel().isEmpty());
        }
    }

    private static List<Double> sizeOf(Pilot pilot, Window window) {
        settle();
        return pilot.get(() -> List.of(window.getWidth(), window.getHeight()));
    }

    /** What is checked is that nothing more happens, for which there is no condition to wait on. */
    private static void settle() {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(600));
    }
}
