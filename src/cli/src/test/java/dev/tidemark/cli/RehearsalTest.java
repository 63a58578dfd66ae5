package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class RehearsalTest extends CommandFixture {
    /** The launcher ignores how a rehearsal ends, so one that stopped short would only show as slower starts. */
    @Test
    void getsAsFarAsEveryClient() throws IOException {
        StringBuilder said = new StringBuilder();

        Rehearsal.useClients(folder, command -> said.append(tidemark(command).out()));

        assertThat(said)
                .contains(
                        "Firestore at 127.0.0.1",
                        "Elasticsearch at http://127.0.0.1",
                        "gs://rehearsal does not exist",
                        "demo-rehearsal.raw does not exist");
    }

    @Test
    void loadsTheWindowWithNoDisplay() throws IOException {
        assertThat(Rehearsal.loadByName().stream().map(Class::getName))
                .contains(
                        "dev.tidemark.desktop.MainWindow", "javafx.scene.control.TableView", "javafx.fxml.FXMLLoader");
    }
}
