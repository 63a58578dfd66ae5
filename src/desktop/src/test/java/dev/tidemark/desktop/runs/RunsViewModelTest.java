package dev.tidemark.desktop.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.api.Cost;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.desktop.DeskTest;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import javafx.scene.control.TreeItem;
import org.junit.jupiter.api.Test;

class RunsViewModelTest extends DeskTest {
    private final List<Runnable> atGate = new ArrayList<>();

    @Test
    void aRunWithThousandsOfBatchesStaysOpenAndShowsThemAll() {
        Workspace workspace = loop.open(desk);
        RunsViewModel model = open(workspace);
        List<Preview.Batch> batches = IntStream.rangeClosed(1, 5_000)
                .mapToObj(number -> new Preview.Batch(number, "", 1, 1, null, null))
                .toList();
        CountDownLatch shown = new CountDownLatch(1);
        workspace
                .queue()
                .submit(
                        new TrackedRun(
                                ExportRef.of(Path.of("orders.yaml")), RunRecord.Kind.RUN, RunOptions.DEFAULT, true),
                        events -> {
                            Uninterruptibles.awaitUninterruptibly(shown);
                            events.accept(new RunEvent.Planned(false, batches.size(), batches, new Cost(0, 0, 0)));
                            throw TidemarkException.stopped();
                        });
        assertThat(model.canStop().get()).isTrue();
        shown.countDown();
        loop.until(() -> model.canResume().get());

        TreeItem<RunRow> run = model.root().getChildren().get(0);
        assertThat(run.isExpanded()).isTrue();
        assertThat(run.getChildren()).hasSize(5_000);
        assertThat(run.getChildren().get(4_999).getValue().line().getValue().name())
                .isEqualTo("Batch 5,000");
    }

    @Test
    void aRunFromBeforeTheStartResumesWithItsOptionsOnceItHasPassedTheGate() {
        RunOptions options =
                RunOptions.DEFAULT.withReload(true).withRestart(true).withStageOnly(true);
        ExportRef export = desk.orders("orders", 5);
        desk.workbench().operations().run(export, RunOptions.DEFAULT, event -> {});
        desk.workbench().operations().run(export, options, event -> {});
        Workspace workspace = loop.open(desk);
        RunsViewModel model = open(workspace);
        loop.until(() -> model.canResume().get());

        model.resume();
        model.restart(model.chosen().get());
        assertThat(atGate).hasSize(2);
        assertThat(workspace.queue().size()).isZero();

        atGate.get(0).run();
        loop.until(() -> !workspace.queue().busy().get());
        TrackedRun resumed = model.chosen().get();
        assertThat(resumed.options().reload()).isTrue();
        assertThat(resumed.status().get().summary().resumed()).isTrue();
        assertThat(resumed.status().get().summary().published()).isEqualTo(5);
    }

    private RunsViewModel open(Workspace workspace) {
        return new RunsViewModel(workspace, (files, start) -> atGate.add(start));
    }
}
