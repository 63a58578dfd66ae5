package dev.tidemark.desktop.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunOptions;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.desktop.DeskTest;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class VerifyViewModelTest extends DeskTest {
    @Test
    void neitherShowsNorStopsAnotherRunOfTheExport() {
        ExportRef file = desk.orders("orders", 1);
        Workspace workspace = loop.open(desk);
        List<Runnable> atGate = new ArrayList<>();
        VerifyViewModel model = new VerifyViewModel(file, workspace, (files, start) -> atGate.add(start));
        model.repair(false);
        // It stays active until the loop takes its result.
        TrackedRun other = workspace
                .queue()
                .submit(new TrackedRun(file, RunRecord.Kind.RUN, RunOptions.DEFAULT, true), events -> {
                    throw TidemarkException.stopped();
                });

        atGate.get(0).run();
        model.start();
        model.leave();

        assertThat(model.status().getValue()).isNull();
        assertThat(other.state()).isEqualTo(RunState.QUEUED);
        assertThat(model.canStart().get()).isFalse();
        loop.until(() -> model.canStart().get());
    }
}
