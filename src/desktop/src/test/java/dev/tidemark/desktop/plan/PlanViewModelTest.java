package dev.tidemark.desktop.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.DeskTest;
import dev.tidemark.desktop.export.ReloadQuestion;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.testkit.data.Orders;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.operations.Operations;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlanViewModelTest extends DeskTest {
    private Workspace workspace;

    @Test
    void aNewLookbackRedrawsAtOnceAndIsThenPreviewed() {
        ExportRef export = desk.orders("orders", 4_000);
        desk.workbench().operations().run(export, RunOptions.DEFAULT, event -> {});
        // Files that have not changed are not read at all.
        desk.lines("orders", IntStream.range(0, 4_001).mapToObj(Orders::json));
        PlanViewModel model = open();
        assertThat(model.outlook().get().documents()).isEqualTo(302);

        model.chooseLookback(Duration.ofHours(1));
        assertThat(model.outlook().get().estimated()).isTrue();
        assertThat(model.outlook().get().documents()).isBetween(3_200L, 4_000L);

        loop.until(() -> !model.outlook().get().estimated());
        assertThat(model.outlook().get().documents()).isEqualTo(3_602);
        assertThat(desk.read(export)).contains("lookback: 1h").doesNotContain("batch");
    }

    @Test
    void aSmallerBatchSizeGivesMoreBatchesAtOnceAndTheLastChoiceWins() {
        ExportRef export = desk.orders("orders", 4_000);
        PlanViewModel model = open();
        assertThat(model.outlook().get().batches()).isOne();
        assertThat(model.resumes().getValue()).isFalse();

        model.chooseBatchBytes(5_000_000);
        model.chooseBatchBytes(1_000_000);
        long estimate = model.outlook().get().batches();
        assertThat(estimate).isGreaterThan(1);

        loop.until(() -> !model.outlook().get().estimated());
        assertThat(model.outlook().get().batches()).isCloseTo(estimate, within(1L));
        assertThat(desk.read(export)).contains("size: 1MB");
    }

    @Test
    void stagedWorkLocksTheSliders() {
        desk.workbench()
                .operations()
                .run(desk.orders("orders", 5), RunOptions.DEFAULT.withStageOnly(true), event -> {});
        assertThat(open().resumes().getValue()).isTrue();
    }

    @Test
    void anUnfinishedReloadIsShownUntilAnOrdinaryRunIsAllowedToDiscardIt() {
        ExportRef export = desk.orders("orders", 5);
        Operations operations = desk.workbench().operations();
        RunOptions reload = RunOptions.DEFAULT.withReload(true);
        operations.run(export, RunOptions.DEFAULT, event -> {});
        desk.lines("orders", IntStream.range(0, 6).mapToObj(Orders::json));
        operations.run(export, reload.withStageOnly(true), event -> {});
        PlanViewModel model = open();
        assertThat(model.showsReload().getValue()).isTrue();
        assertThat(model.resumes().getValue()).isTrue();
        assertThat(model.outlook().get().preview().fullScan()).isTrue();

        loop.until(() -> !workspace.history().latest().get().isEmpty());
        Map<String, Runnable> asked = new HashMap<>();
        new ReloadQuestion(
                        workspace.history(),
                        (question, yes) -> asked.put(question.title(), yes),
                        (files, start) -> start.run())
                .pass(List.of(export), () -> workspace.launcher().run(export, RunOptions.DEFAULT));
        assertThat(asked).containsOnlyKeys("The reload of orders is not finished");
        assertThat(workspace.board().active(export)).isEmpty();

        asked.values().forEach(Runnable::run);
        loop.until(() -> !model.showsReload().getValue());
        assertThat(model.outlook().get().preview().fullScan()).isFalse();
        assertThat(operations.preview(export, reload).resumes()).isFalse();
    }

    private PlanViewModel open() {
        workspace = loop.open(desk);
        PlanViewModel model = new PlanViewModel(workspace.exports(), workspace.previews());
        loop.until(() -> model.outlook().get() != null);
        return model;
    }
}
