package dev.tidemark.internal.connector.bigquery;

import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static dev.tidemark.internal.spi.warehouse.Failures.assertLoadFailed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.connector.local.LocalStore;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.LoadOutcome;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import dev.tidemark.testkit.google.LoggedJob;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JoinedFilesTest extends StandInFixture {
    @Override
    protected Store openStore() {
        return new LocalStore(folder.resolve("staged"));
    }

    @Test
    void aLargeUploadIsSpreadOverFourJobs() {
        String[] files = stageSixFiles();
        assertThat(load("job", files)).isEqualTo(new LoadOutcome.Loaded(6));
        assertThat(jobs(LoggedJob.Type.LOAD)).hasSize(4);
        assertThat(numbers(staging)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    }

    @Test
    void onlyThePartThatFailedIsLoadedAgain() {
        String[] files = stageSixFiles();
        server.inject(Fault.on(Call.LOAD).after(1).failJob("backendError"));
        assertThat(load("job", files)).isInstanceOf(LoadOutcome.Unknown.class);
        assertThat(load("job", files)).isEqualTo(new LoadOutcome.Loaded(6));
        assertThat(jobs(LoggedJob.Type.LOAD)).hasSize(5);
        assertThat(numbers(staging)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    }

    @Test
    void aBadRowInOnePartFailsTheLoad() {
        String[] files = stageSixFiles();
        files[5] = file("{'n':'x'}");
        assertLoadFailed(Kind.NEEDS_FIX, load("job", files));
    }

    @Test
    void aDamagedFileAsksForARestart() {
        store.putIfAbsent("run/damaged", "not gzip");
        List<String> files = List.of(file("{}"), "run/damaged");
        assertFails(Kind.NEEDS_FIX, () -> JoinedFiles.write(store, files, OutputStream.nullOutputStream()))
                .contains("Restart the export");
    }

    private String[] stageSixFiles() {
        settings.uploadPartBytes = 1;
        reopen();
        createStaging(N);
        server.advanceClock(Duration.ofMinutes(1));
        return IntStream.rangeClosed(1, 6)
                .mapToObj(n -> file("{'n':" + n + "}"))
                .toArray(String[]::new);
    }
}
