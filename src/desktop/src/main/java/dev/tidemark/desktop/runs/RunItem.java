package dev.tidemark.desktop.runs;

import dev.tidemark.api.RunEvent;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.workbench.history.Progress;
import java.util.stream.Stream;
import javafx.scene.control.TreeItem;

/** A run in the tree, with its batches and then its load jobs below it. They are kept current only while it is open. */
final class RunItem extends TreeItem<RunRow> {
    private static final int MANY = 200;

    private record Part(Object value, boolean live) {}

    private final TrackedRun run;
    private boolean growing;

    RunItem(TrackedRun run) {
        super(new RunRow(run));
        this.run = run;
        expandedProperty().addListener((observable, before, now) -> update());
        run.status().addListener((observable, before, now) -> update());
        update();
    }

    private void update() {
        if (growing) {
            return;
        }
        RunStatus status = run.status().get();
        getValue().show(status, () -> RunLine.of(run, status));
        Progress progress = status.progress();
        if (progress == null) {
            return;
        }
        int batches = progress.batches().size();
        resize(batches + progress.jobs().size());
        if (!isExpanded()) {
            return;
        }
        boolean live = status.state().isActive();
        for (int index = 0; index < getChildren().size(); index++) {
            RunRow row = getChildren().get(index).getValue();
            if (index < batches) {
                Progress.Batch batch = progress.batches().get(index);
                row.show(
                        new Part(batch, live),
                        () -> run.unloads() ? RunLine.ofStream(batch, live) : RunLine.of(batch, live));
            } else {
                int number = index - batches + 1;
                RunEvent.JobChanged job = progress.jobs().get(number - 1);
                row.show(new Part(job, live), () -> RunLine.of(number, job, live));
            }
        }
    }

    private void resize(int count) {
        int present = getChildren().size();
        if (count < present) {
            getChildren().remove(count, present);
        } else if (count > present) {
            // The tree looks up the row of each item that is added to an open one, which takes quadratic time.
            boolean open = isExpanded();
            growing = true;
            setExpanded(open && count - present < MANY);
            getChildren()
                    .addAll(Stream.generate(() -> new TreeItem<>(new RunRow(run)))
                            .limit(count - present)
                            .toList());
            setExpanded(open);
            growing = false;
        }
    }
}
