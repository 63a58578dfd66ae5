package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Retries;
import dev.tidemark.testkit.FaultProxy;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ResumeTest extends OnBothWarehouses {
    private static final RunOptions STAGE_ONLY = RunOptions.DEFAULT.withStageOnly(true);

    @BeforeEach
    void fillSource() {
        rig.settings = "cursor: at\nbatch: {documents: 10}\nreaders: 1";
        rig.lines(IntStream.range(0, 40).mapToObj(n -> line(n + 10, -n, "")));
    }

    @Test
    void stagedWorkIsFinishedByAnotherMachineWithoutTheSource() throws IOException {
        assertThat(rig.run(STAGE_ONLY).status()).isEqualTo(RunSummary.Status.STAGED);
        assertThat(rig.tables()).isEmpty();
        assertThat(rig.tidemark().preview().resumes()).isTrue();
        Files.delete(folder.resolve("data.jsonl"));
        RunSummary summary = Rig.succeeded(rig.engine("elsewhere", Rig.Tap.NONE).run(RunOptions.DEFAULT, event -> {}));
        assertThat(List.of(summary.resumed(), summary.read(), summary.published()))
                .containsExactly(true, 0L, 40L);
        assertThat(rig.staged()).isEmpty();
    }

    @Test
    void aStoppedRunResumesWithOnlyItsUnfinishedBatches() {
        Thread caller = Thread.currentThread();
        AtomicInteger reads = new AtomicInteger();
        RunSummary stopped = rig.attempt((method, arguments, call) -> {
            if (method.equals("read") && reads.incrementAndGet() == 3) {
                caller.interrupt();
                Retries.pause(Duration.ofDays(1));
            }
            return call.get();
        });
        assertThat(Thread.interrupted()).isTrue();
        assertThat(stopped.exitCode()).isEqualTo(130);
        RunSummary resumed = rig.run();
        assertThat(resumed.resumed()).isTrue();
        assertThat(resumed.read()).isEqualTo(40 - stopped.read()).isLessThan(40);
        assertThat(rig.rows("SELECT COUNT(*), COUNT(DISTINCT id) FROM orders")).containsExactly(row(40L, 40L));
    }

    @Test
    void restartAndChangedSettingsPlanAnew() {
        rig.run(STAGE_ONLY);
        Set<String> first = rig.staged().keySet();
        assertThat(rig.run(STAGE_ONLY.withRestart(true)).read()).isEqualTo(40);
        assertThat(rig.staged().keySet()).doesNotContainAnyElementsOf(first);
        rig.settings += "\nfields: {rename: {id: number}}";
        assertThat(rig.run().resumed()).isFalse();
        assertThat(rig.types()).containsKey("number");
        assertThat(rig.staged()).isEmpty();
    }

    @Test
    void workThatLostAFileIsReadAgainAndDamagedWorkIsNamed() {
        rig.run(STAGE_ONLY);
        String manifest = rig.staged().keySet().stream()
                .filter(name -> name.contains("/manifest-"))
                .findFirst()
                .orElseThrow();
        String rows = rig.staged().keySet().stream()
                .filter(name -> name.contains("/rows-"))
                .findFirst()
                .orElseThrow();
        try (Store store = rig.store()) {
            String content = store.get(manifest).orElseThrow();
            store.delete(List.of(manifest, rows));
            store.putIfAbsent(manifest, "{\"form");
            assertThat(rig.refusal()).contains("is damaged", "--restart");
            store.delete(List.of(manifest));
            store.putIfAbsent(manifest, content);
        }
        assertThat(rig.run().read()).isEqualTo(40);
        assertThat(rig.count("orders")).isEqualTo(40);
    }

    @Test
    void ofTwoMachinesOneWinsAndTheOtherWritesNoRow() {
        for (String step : List.of("read", "load", "transact")) {
            rig.table = "at_" + step;
            RunSummary loser = rig.attempt(Rig.Tap.before(
                    step,
                    () -> Rig.succeeded(rig.engine("elsewhere", Rig.Tap.NONE).run(RunOptions.DEFAULT, event -> {}))));
            assertThat(loser.status()).as("%s", loser).isEqualTo(RunSummary.Status.SUPERSEDED);
            assertThat(loser.exitCode()).isEqualTo(4);
            assertThat(rig.count(rig.table)).isEqualTo(40);
            assertThat(rig.staged()).isEmpty();
        }
        assertThat(rig.tables()).noneMatch(name -> name.startsWith(Warehouse.STAGING_PREFIX));
    }

    @Test
    void aSecondRunOnOneMachineStopsBeforeItReads() {
        List<RunSummary> second = new CopyOnWriteArrayList<>();
        rig.run(Rig.Tap.before("read", () -> second.add(rig.tidemark().run())));
        assertThat(second).extracting(RunSummary::exitCode, RunSummary::read).containsExactly(tuple(4, 0L));
    }

    @Test
    void aStagingTableThatVanishesOrLosesRowsPublishesNothing() {
        for (String damage : List.of("DROP TABLE %s", "DELETE FROM %s WHERE id = '10'")) {
            rig.table += "x";
            RunSummary failed = rig.attempt(Rig.Tap.before(
                    "transact",
                    () -> rig.tables().stream()
                            .filter(name -> name.startsWith(Warehouse.STAGING_PREFIX))
                            .forEach(name -> rig.execute(damage.formatted(name)))));
            assertThat(failed.status()).isEqualTo(RunSummary.Status.FAILED);
            assertThat(rig.count(rig.table)).isZero();
            assertThat(rig.run().published()).isEqualTo(40);
        }
    }

    @Test
    void aLostSnapshotCostsRangesOfSequenceNumbersNoSecondRead() {
        assertThat(runThatLosesItsSnapshot(rig.elasticsearch("{}")).read()).isEqualTo(41);
    }

    @Test
    void aLostSnapshotRereadsItsSlicesAndLoadsNoneTwice() {
        ElasticsearchServer server = rig.elasticsearch("{}");
        try (FaultProxy proxy = FaultProxy.to(server.endpoint())) {
            proxy.on(request -> request.body().contains("_seq_no"))
                    .always()
                    .answer(
                            400,
                            Rig.json(
                                    "{'error':{'type':'illegal_argument_exception','reason':'Cannot use [_seq_no]'}}"));
            rig.source = rig.source.replace(
                    server.endpoint().toString(), proxy.endpoint().toString());

            assertThat(runThatLosesItsSnapshot(server).read()).isGreaterThan(41);
        }
    }

    private RunSummary runThatLosesItsSnapshot(ElasticsearchServer server) {
        server.bulk(rig.index, 40, n -> "{\"n\":" + n + "}");
        server.refresh(rig.index);
        rig.settings = "batch: {documents: 10}\nreaders: 1";
        AtomicInteger reads = new AtomicInteger();
        RunSummary summary = rig.run((method, arguments, call) -> {
            if (method.equals("read") && reads.incrementAndGet() == 3) {
                await().until(() -> rig.events(RunEvent.JobChanged.class).stream()
                        .anyMatch(job -> job.state() == RunEvent.JobState.LOADED));
                rig.index("changes-the-slices", "{'n':40}");
                throw new SnapshotLostException("The point in time is gone");
            }
            return call.get();
        });

        assertThat(rig.events(RunEvent.Retrying.class))
                .extracting(RunEvent.Retrying::problem)
                .contains("The point in time is gone.");
        assertThat(rig.rows("SELECT COUNT(*), COUNT(DISTINCT n) FROM orders")).containsExactly(row(41L, 41L));
        return summary;
    }
}
