package dev.tidemark.unloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.Impatient;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.internal.wiring.JobEngine;
import dev.tidemark.internal.wiring.UnloadEngine;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.s3.S3Server;
import io.grpc.Status;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Streams that other engines write, as a cluster has them do. */
class OrdersTest extends UnloadRig {
    private static final String SMALL_FILES = "fileSize: 1kB";

    @BeforeEach
    void someRows() {
        numbers(600);
    }

    @Test
    void attemptsThatDieOrRunTwiceLeaveEachRowOnce() {
        use(Place.S3);
        JobEngine engine = engine(NUMBERS + "\nmaxParallelism: 2", SMALL_FILES);
        google.inject(Fault.on(Call.READ_ROWS).containing("streams/0").breakStream(250, Status.Code.NOT_FOUND));
        List<String> orders = new CopyOnWriteArrayList<>();

        RunSummary summary = engine.run(RunOptions.DEFAULT, event -> {}, (name, order) -> {
            orders.add(order);
            if (name.equals("stream 1")) {
                assertThatThrownBy(() -> engine.execute(order, event -> {})).hasMessageContaining("the stream broke");
            }
            return Workers.map("twin", 2, List.of(order, order), same -> engine.execute(same, event -> {}))
                    .get(0);
        });

        assertWhole(summary);
        assertHasNumbers(600);
        assertThat(orders).hasSize(2).noneMatch(order -> order.contains(S3Server.SECRET_KEY));
    }

    @Test
    void anAttemptThatOutlastsTheRunRemovesItsFiles() {
        JobEngine engine = engine("table: raw.numbers", SMALL_FILES);
        CountDownLatch begun = new CountDownLatch(1);
        CountDownLatch ended = new CountDownLatch(1);
        google.inject(Fault.on(Call.READ_ROWS).before(() -> {
            begun.countDown();
            Uninterruptibles.awaitUninterruptibly(ended);
        }));
        List<Future<String>> late = new CopyOnWriteArrayList<>();

        RunSummary summary = engine.run(RunOptions.DEFAULT, event -> {}, (name, order) -> {
            late.add(CompletableFuture.supplyAsync(() -> engine.execute(order, event -> {})));
            Uninterruptibles.awaitUninterruptibly(begun);
            return engine.execute(order, event -> {});
        });
        ended.countDown();

        assertThatThrownBy(late.get(0)::get).hasMessageContaining("The unload ended");
        assertWhole(summary);
        assertHasNumbers(600);
    }

    @Test
    void aMachineWithAnotherFolderWritesNothing() {
        JobEngine elsewhere = engine(NUMBERS, "uri: other-disk");

        RunSummary summary = engine(NUMBERS, "")
                .run(RunOptions.DEFAULT, event -> {}, (name, order) -> elsewhere.execute(order, event -> {}));

        assertThat(assertFailed(Kind.NEEDS_FIX, summary)).contains("every machine");
        assertThat(work.resolve("other-disk")).doesNotExist();
        assertThat(names()).isEmpty();
    }

    @Test
    void anAttemptDoesNotReadTheEarlierManifest() {
        use(Place.GCS);
        succeed(NUMBERS, "");
        JobEngine engine = engine(NUMBERS, SMALL_FILES + "\nmode: replace");
        List<String> asked = new CopyOnWriteArrayList<>();

        RunSummary summary = engine.run(RunOptions.DEFAULT, event -> {}, (name, order) -> {
            google.clearRequests();
            String report = engine.execute(order, event -> {});
            google.requests().forEach(request -> asked.add(request.subject()));
            return report;
        });

        assertWhole(summary);
        assertThat(asked)
                .anyMatch(subject -> subject.contains("part-"))
                .noneMatch(subject -> subject.contains("_manifest"));
    }

    @Test
    void cleaningThatOutlastsAStopWarnsAndStillDropsTheTable() {
        use(Place.GCS);
        Home home = Home.find(environment);
        JobEngine engine = new UnloadEngine(
                (Unload) new ExportReader(home, environment).readJob(file(NUMBERS, "")),
                home,
                new Secrets(environment, name -> Optional.empty()),
                Impatient.BACKOFF,
                Duration.ofSeconds(1));
        Thread caller = Thread.currentThread();
        CountDownLatch ended = new CountDownLatch(1);

        RunSummary summary = engine.run(RunOptions.DEFAULT, event -> {}, (name, order) -> {
            google.inject(Fault.on(Call.OBJECT_DELETE).before(() -> Uninterruptibles.awaitUninterruptibly(ended)));
            caller.interrupt();
            throw TidemarkException.stopped();
        });
        Thread.interrupted();
        ended.countDown();

        assertFailed(Kind.STOPPED, summary);
        assertThat(summary.warnings())
                .singleElement()
                .asString()
                .contains("gs://staging/out", "part-" + summary.runId() + "-", "in time");
    }

    private JobEngine engine(String source, String destination) {
        Home home = Home.find(environment);
        return JobEngine.of(
                new ExportReader(home, environment).readJob(file(source, destination)),
                home,
                new Secrets(environment, name -> Optional.empty()),
                Impatient.BACKOFF);
    }
}
