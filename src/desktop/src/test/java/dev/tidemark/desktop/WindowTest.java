package dev.tidemark.desktop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.secrets.Keychain;
import dev.tidemark.workbench.secrets.Vault;
import java.nio.file.Path;
import java.util.List;
import javafx.application.Application;
import javafx.geometry.Bounds;
import javafx.geometry.Point2D;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Slider;
import javafx.scene.control.SplitPane;
import javafx.scene.control.TextField;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs no server: files into DuckDB. */
class WindowTest {
    private Desk desk;

    @BeforeEach
    void makeDesk(@TempDir Path home) {
        desk = new Desk(home, Keychain.none());
    }

    @Test
    void theDemoLeadsFromTheWelcomeToADeleteThatIsFoundAndAChildView() throws Exception {
        try (Pilot pilot = Pilot.atOverview(desk)) {
            pilot.click("Try sample data");
            pilot.seeTable("demo-orders", "Not run");
            pilot.click("Run them");
            pilot.seeTable("demo-products", "Healthy", "60");
            pilot.click("Do some business");
            pilot.click("Verify the products");
            pilot.seeTable("demo-products", "Differs");
            pilot.see("demo-products | Differs");
            pilot.click("Run them again");
            pilot.seeTable("demo-products", "Healthy", "58");
            pilot.click("Open the view");
            pilot.see("quantity");

            pilot.push(KeyCode.SHORTCUT, KeyCode.DIGIT5);
            HBox bars = pilot.find("#bars", HBox.class);
            pilot.until("two ended runs", () -> bars.getChildren().size() == 2);
        }
    }

    @Test
    void editsInEachTabReachTheFileAndKeepItsComments() throws Exception {
        ExportRef export = desk.orders("orders", 40);
        try (Pilot pilot = new Pilot(desk);
                InputOutput io = new InputOutput(desk.workbench().home())) {
            pilot.see("Documents to read | 40");
            Slider size = pilot.find("#batchSize", Slider.class);
            pilot.run(size::decrement);
            pilot.see("100 MB");
            pilot.assertNamed();

            pilot.click("Schema");
            pilot.fill("#fieldSearch", "receipt");
            pilot.click("receipt");
            pilot.click("#exclude");
            pilot.see("excluded");
            pilot.fill("#fieldSearch", "currency");
            pilot.click("currency");
            pilot.click("#rename");
            pilot.until(
                    "the editor",
                    () -> pilot.stage().getScene().getFocusOwner() instanceof TextField field
                            && field.getText().equals("currency"));
            pilot.run(() ->
                    pilot.workspace().exports().edit(export, text -> text.withExcluded("paid", true), problem -> {}));
            pilot.see("17 columns");
            pilot.run(() -> ((TextField) pilot.stage().getScene().getFocusOwner()).setText("money"));
            pilot.push(KeyCode.ENTER);
            pilot.see("renamed");
            pilot.assertNamed();

            pilot.click("Data");
            pilot.see("money");
            pilot.see("\"status\"");
            assertThat(pilot.get(pilot::words)).doesNotContain("receipt");
            pilot.assertNamed();

            pilot.click("Settings");
            pilot.fill("#readers", "many");
            pilot.find("#settingsProblem", Banner.class);
            pilot.fill("#readers", "3");
            pilot.click("#run");
            pilot.see("orders (Settings) has unsaved changes");
            pilot.click("Cancel");
            pilot.click("#saveSettings");
            pilot.until("the file to be saved", () -> !pilot.words().contains("Not saved"));
            pilot.assertNamed();

            pilot.click("#run");
            pilot.seeRow("orders", "Succeeded");
            pilot.click("Data");

            pilot.see("40 rows");
            assertThat(io.threads())
                    .contains("window-files")
                    .doesNotContain(pilot.get(() -> Thread.currentThread().getName()));
        }
        assertThat(desk.read(export))
                .startsWith("# Orders, for the finance team.")
                .contains("updatedAt  # set by the shop", "size: 100MB", "readers: 3", "receipt");
        assertThat(desk.value(export, "SELECT DISTINCT money FROM orders")).isEqualTo("EUR");
    }

    @Test
    void showsABrokenFileAndThenItsFixedSelf() throws Exception {
        desk.export("orders", "sauce: {}\n");
        desk.duckDb("spare");
        try (Pilot pilot = new Pilot(desk)) {
            pilot.see("Invalid");
            pilot.see("sauce");
            desk.orders("orders", 7);
            pilot.see("Documents to read | 7");

            pilot.menu("Copy as command");
            String copied = pilot.get(() -> Clipboard.getSystemClipboard().getString());
            assertThat(copied).endsWith("tidemark run orders");
            pilot.menu("Run with options…");
            TextField since = pilot.find("#since", TextField.class);
            pilot.run(since::requestFocus);
            for (String next : List.of("until", "restart", "reload", "stageOnly", "allowDeletes", "command")) {
                pilot.push(KeyCode.TAB);
                pilot.until(
                        "the focus on " + next,
                        () -> next.equals(since.getScene().getFocusOwner().getId()));
            }
            pilot.click("#stageOnly");
            TextField command = pilot.find("#command", TextField.class);
            assertThat(pilot.get(() -> command.getText())).contains("--stage-only");
            pilot.assertNamed();
            pilot.click("#runWithOptions");
            pilot.seeRow("orders", "Staged");
            pilot.see("Locked for the resume");

            TrackedRun staged = pilot.get(() -> pilot.workspace().board().runs().get(0));
            pilot.click("#restartRun");
            pilot.see("Restart orders?");
            pilot.click("Restart");
            pilot.until(
                    "a second run to end",
                    () -> !pilot.workspace().board().runs().contains(staged)
                            && !pilot.workspace().queue().busy().get());
            assertThat(desk.workbench().history().recent(3))
                    .extracting(RunRecord::state, run -> run.summary().resumed())
                    .containsExactly(tuple(RunRecord.State.STAGED, false), tuple(RunRecord.State.STAGED, false));

            pilot.menu("Connections…");
            pilot.click("#removeConnection");
            pilot.see("Remove the connection spare?");
            pilot.click("Remove");
            pilot.see("No connections yet");
            pilot.click("Close");

            pilot.menu("Delete…");
            pilot.click("Delete");
            pilot.see("Welcome to Tidemark");
        }
        assertThat(desk.workbench().exports().list()).isEmpty();
        assertThat(desk.workbench().connections().list()).isEmpty();
    }

    @Test
    void showsARunOfAnotherProcess() throws Exception {
        ExportRef export = desk.orders("orders", 12);
        try (Pilot pilot = new Pilot(desk)) {
            pilot.see("Documents to read | 12");
            Process other =
                    OtherProcess.start(desk, OtherProcess.class, export.file().toString());
            assertThat(other.waitFor()).isZero();
            pilot.seeRow(
                    "orders",
                    "Succeeded",
                    "Read 12, published 12. The table matches the source: 12 documents, 12 live rows.");
        }
    }

    @Test
    void asksForASecretWhereThereIsNoKeychain() throws Exception {
        ExportRef export = desk.orders("orders", 3);
        desk.export("orders", desk.read(export) + "fields: {hash: [currency], hashKey: '${keychain:pepper}'}\n");
        try (Pilot pilot = new Pilot(desk)) {
            pilot.see(Vault.variableFor("pepper"));
            pilot.click("Cancel");
            pilot.click("Try again");
            pilot.fill("#secret", "a-long-enough-secret-for-hashing-0123456789");
            pilot.click("#useSecret");
            pilot.see("Documents to read | 3");
        }
    }

    @Test
    void opensAJobInTheConsole() throws Exception {
        ExportRef export = desk.orders("orders", 1);
        String link = "https://console.example/job?j=1";
        try (Pilot pilot = new Pilot(desk)) {
            pilot.run(() -> pilot.workspace()
                    .queue()
                    .submit(new TrackedRun(export, RunRecord.Kind.RUN, RunOptions.DEFAULT, true), events -> {
                        events.accept(
                                new RunEvent.JobChanged("job_1", RunEvent.JobState.LOADED, List.of(), 1, 1, link));
                        return new RunStatus(RunState.STOPPED, null, null, null, null);
                    }));
            pilot.click(pilot.find("job_1", Hyperlink.class));
            pilot.until("the browser", () -> pilot.browsed().equals(List.of(link)));
        }
    }

    @Test
    void remembersItsThemeSizeAndDividers() throws Exception {
        desk.orders("orders", 1);
        try (Pilot pilot = new Pilot(desk)) {
            pilot.see("Documents to read");
            pilot.push(KeyCode.SHORTCUT, KeyCode.SHIFT, KeyCode.D);
            pilot.until(
                    "the dark theme", () -> Application.getUserAgentStylesheet().contains("dark"));
            pilot.click("#toggleRuns");
            pilot.see("No runs to show");
            SplitPane panes = pilot.find("#panes", SplitPane.class);

            Bounds area = pilot.get(() -> panes.localToScreen(panes.getLayoutBounds()));
            double divider = area.getMinY() + pilot.get(panes::getDividerPositions)[0] * area.getHeight();
            pilot.drag(
                    new Point2D(area.getCenterX(), divider + 2),
                    new Point2D(area.getCenterX(), area.getMinY() + 0.45 * area.getHeight()));
            pilot.run(() -> pilot.stage().setWidth(1111));
        }
        try (Pilot pilot = new Pilot(desk)) {
            pilot.see("Documents to read");
            pilot.menu("Runs");
            pilot.see("No runs to show");
            SplitPane panes = pilot.find("#panes", SplitPane.class);
            assertThat(pilot.get(pilot.stage()::getWidth)).isEqualTo(1111);
            assertThat(pilot.get(panes::getDividerPositions)[0]).isCloseTo(0.45, within(0.02));
            assertThat(pilot.get(Application::getUserAgentStylesheet)).contains("dark");
        }
    }

    @Test
    void theseTestsNoticeAWarningAboutStyles() throws Exception {
        Pilot pilot = new Pilot(desk);
        Button connect = pilot.find("#keepFirst", Button.class);
        pilot.run(() -> {
            connect.setStyle("-fx-text-fill: -no-such-colour");
            connect.applyCss();
        });
        assertThatThrownBy(pilot::close).hasMessageContaining("-fx-text-fill");
    }
}
