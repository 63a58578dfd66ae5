package dev.tidemark.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.testkit.data.Orders;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.secrets.Keychain;
import java.nio.file.Path;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.TextField;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a table stands, and the buttons that put it right. */
class VerdictWindowTest {
    private Desk desk;
    private ExportRef export;

    @BeforeEach
    void makeDesk(@TempDir Path home) {
        desk = new Desk(home, Keychain.none());
        export = desk.orders("orders", 10);
    }

    @Test
    void aVerificationThatFoundDifferencesTakesTheTickAwayUntilARepair() throws Exception {
        Operations operations = desk.workbench().operations();
        operations.run(export, RunOptions.DEFAULT, event -> {});
        desk.orders("orders", 8);
        operations.verify(export, event -> {});
        try (Pilot pilot = new Pilot(desk)) {
            pilot.see("orders | Differs");
            pilot.see("Differs · just now");
            pilot.click("#showRunResult");
            pilot.click("#repair");
            pilot.see("Repaired 2 documents.");
            pilot.click("#closeVerify");
            pilot.see("Matches · just now");
            pilot.see("orders | just now");
            pilot.click("History");
            pilot.see("Repair | Succeeded | 8 | 2");
        }
    }

    @Test
    void deletesThatAreHeldBackAreAppliedWithAButton() throws Exception {
        desk.export("orders", desk.read(export).replaceAll("cursor:\n.*\n", ""));
        Operations operations = desk.workbench().operations();
        operations.run(export, RunOptions.DEFAULT, event -> {});
        desk.lines("orders", Stream.of(Orders.json(0), Orders.json(1)));
        try (Pilot pilot = new Pilot(desk)) {
            pilot.click("#run");
            pilot.see("orders | Differs");
            pilot.see("8 deletes wait");

            pilot.find("Ignore deletes…", Button.class);
            pilot.click("Apply the deletes once…");
            pilot.click("Apply the deletes");
            pilot.seeRow("orders", "Succeeded");
            pilot.see("Matches · just now");
        }
        assertThat(desk.value(export, "SELECT count(*) FROM orders_latest")).hasToString("2");
    }

    @Test
    void aRemedyIsAButtonThatShowsWhatItWillDo() throws Exception {
        try (Pilot pilot = new Pilot(desk)) {
            pilot.see("Documents to read | 10");
            pilot.run(() -> pilot.workspace()
                    .queue()
                    .submit(
                            new TrackedRun(
                                    export, RunRecord.Kind.RUN, RunOptions.DEFAULT.withUntil("2030-01-01"), true),
                            events -> RunStatus.of(Operations.failed(
                                    "orders",
                                    CommonCode.INVALID_SETTING
                                            .needsFix("It does not fit.", "Choose.")
                                            .offering(Remedy.NEW_HASH_KEY, Remedy.set("batch.documents", "500"))))));

            pilot.click("Change the hash key…");
            TextField command = pilot.find("#command", TextField.class);
            assertThat(pilot.get(() -> command.getText()))
                    .endsWith("run --until=2030-01-01 --reload --new-hash-key orders");
            pilot.click("Cancel");

            pilot.click("Set batch.documents to 500…");
            pilot.click("Save and run");
            pilot.seeRow("orders", "Unchecked");
        }
        assertThat(desk.read(export))
                .startsWith("# Orders, for the finance team.")
                .contains("documents: 500");
    }
}
