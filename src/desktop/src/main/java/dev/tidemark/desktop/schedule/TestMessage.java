package dev.tidemark.desktop.schedule;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.runs.Outcome;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.workbench.editing.ExportRef;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** Sends a test to an export's webhook and heartbeat address, and says how that went. */
public final class TestMessage {
    private final Workspace workspace;
    private final ObjectProperty<Outcome> outcome = new SimpleObjectProperty<>(Outcome.NONE);

    public TestMessage(Workspace workspace) {
        this.workspace = workspace;
    }

    public ReadOnlyObjectProperty<Outcome> outcome() {
        return outcome;
    }

    public void send(ExportRef ref) {
        outcome.set(new Outcome(Tone.ACTIVE, text("alerts.sending"), ""));
        workspace
                .background()
                .start(
                        () -> {
                            workspace.workbench().statuses().testWebhook(ref);
                            return new Outcome(Tone.GOOD, text("alerts.sent"), "").about(ref.name());
                        },
                        outcome::set,
                        this::fail);
    }

    public void fail(Problem problem) {
        outcome.set(new Outcome(Tone.of(problem), problem.cause(), problem.remedy()));
    }

    void clear() {
        outcome.set(Outcome.NONE);
    }
}
