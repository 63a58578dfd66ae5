package dev.tidemark.desktop.runs;

import dev.tidemark.desktop.model.TrackedRun;
import java.util.function.Supplier;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/** A row whose content changes in place. Its text is made only when a cell on screen asks for it. */
final class RunRow {
    private final TrackedRun run;
    private final ObjectProperty<Supplier<RunLine>> content = new SimpleObjectProperty<>();
    private final ObservableValue<RunLine> line = content.map(Supplier::get);
    private Object source = "";

    RunRow(TrackedRun run) {
        this.run = run;
    }

    TrackedRun run() {
        return run;
    }

    ObservableValue<RunLine> line() {
        return line;
    }

    /** @param newSource what the line is made from; while it stays equal, no cell is disturbed */
    void show(Object newSource, Supplier<RunLine> newLine) {
        if (!source.equals(newSource)) {
            source = newSource;
            content.set(newLine);
        }
    }
}
