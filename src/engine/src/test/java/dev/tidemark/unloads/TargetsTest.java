package dev.tidemark.unloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.Impatient;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.Fault;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a run does to the files that it finds, and what it leaves. */
class TargetsTest extends UnloadRig {
    private static final String REPLACE = "mode: replace\nfileSize: 1kB";
    private static final String FEWER = NUMBERS + " WHERE n <= 400";

    @BeforeEach
    void someRows() {
        numbers(500);
    }

    @ParameterizedTest
    @EnumSource
    void anEarlierUnloadIsRefusedOrReplaced(Place chosen) {
        use(chosen);
        assertThat(open(NUMBERS, "").check().passed()).isTrue();
        succeed(NUMBERS + "\nmaxParallelism: 2", "");
        List<String> first = names();
        google.clearRequests();

        assertThat(open(FEWER, "").check().passed()).isFalse();
        assertThat(assertFailed(Kind.NEEDS_FIX, run(FEWER, ""))).contains("earlier unload", "mode: replace");
        assertThat(requests(Call.QUERY)).isEmpty();
        assertThat(names()).isEqualTo(first);

        List<String> meanwhile = new CopyOnWriteArrayList<>();
        google.inject(Fault.on(Call.READ_ROWS).midStream(399, () -> meanwhile.addAll(names())));
        succeed(FEWER, REPLACE);

        assertThat(meanwhile).doesNotContain("_SUCCESS").containsAll(first.subList(1, first.size()));
        assertHasNumbers(400);
    }

    @ParameterizedTest
    @EnumSource
    void aFailedReplacementLeavesTheEarlierUnloadAsItWas(Place chosen) {
        use(chosen);
        RunSummary earlier = succeed(NUMBERS, "");
        google.inject(Fault.on(Call.READ_ROWS).endStreamEarly(399));

        assertFailed(Kind.UNAVAILABLE, run(FEWER, REPLACE));

        assertWhole(earlier);
    }

    @ParameterizedTest
    @EnumSource(names = {"FOLDER", "S3"})
    void replacingRemovesOnlyWhatTheManifestNames(Place chosen) {
        use(chosen);
        succeed(NUMBERS, "");
        put("mine.txt", "kept");
        put("mine/below.parquet", "kept");

        RunSummary summary = succeed(FEWER, REPLACE);

        assertThat(summary.warnings()).singleElement().asString().contains("1 file that no manifest names");
        assertThat(content("mine.txt")).asString().isEqualTo("kept");
        assertThat(content("mine/below.parquet")).asString().isEqualTo("kept");
    }

    @Test
    void aDamagedManifestOrClaimIsRefusedAndDeletesNothing() {
        RunSummary earlier = succeed(NUMBERS, "");
        put("mine.txt", "kept");
        String manifest = manifest().toString();
        for (String name :
                List.of("mine.txt", "_manifest.json", "../orders.yaml", "part-20260301_060000_5f3a9c1e-1.csv")) {
            put("_manifest.json", manifest.replace("\"files\":[", "\"files\":[{\"name\":\"" + name + "\"},"));
            assertThat(assertFailed(Kind.NEEDS_FIX, run(FEWER, REPLACE))).contains("_manifest.json", "damaged");
        }
        put("_manifest.json", manifest);
        String claim = "_unfinished-" + earlier.runId() + ".json";
        put(claim, "");
        List<String> before = names();
        for (String json :
                List.of("", "null", "{\"version\":1,\"repl", "{\"version\":1,\"replaces\":[\"mine.txt\"]}")) {
            put(claim, json);
            assertThat(assertFailed(Kind.NEEDS_FIX, run(FEWER, REPLACE))).contains(claim, "damaged", "Delete it");
        }
        assertThat(names()).isEqualTo(before).contains("mine.txt");
    }

    @Test
    void anotherToolsOutputInFoldersBelowIsRefused() {
        put("_SUCCESS", "");
        put("dt=2026-03-01/run-1.parquet", "");

        assertThat(assertFailed(Kind.NEEDS_FIX, run(NUMBERS, REPLACE))).contains("another tool");
    }

    @Test
    void anotherToolsOutputIsNotTouched() {
        put("_SUCCESS", "");
        put("run-1.parquet", "");
        assertThat(assertFailed(Kind.NEEDS_FIX, run(NUMBERS, REPLACE))).contains("another tool", "Empty the folder");

        put("_manifest.json", "{\"entries\": []}");
        assertThat(assertFailed(Kind.NEEDS_FIX, run(NUMBERS, REPLACE))).contains("not written by Tidemark");

        put("_manifest.json", "{\"tidemarkManifest\": 2}");
        assertThat(assertFailed(Kind.NEEDS_FIX, run(NUMBERS, REPLACE))).contains("Upgrade Tidemark");
        assertThat(names()).containsExactly("_SUCCESS", "_manifest.json", "run-1.parquet");
    }

    @Test
    void theManifestAndThenTheMarkerAreWrittenLast() {
        use(Place.GCS);

        succeed(NUMBERS + "\nmaxParallelism: 3", "");

        List<String> written = requests(Call.OBJECT_INSERT);
        assertThat(written.get(written.size() - 2)).contains("_manifest.json");
        assertThat(written.get(written.size() - 1)).contains("_SUCCESS");
    }

    /** A target that takes nothing more from some request on is left as a killed process would leave it. */
    @Test
    @Tag("slow")
    void whereverAReplacementIsCutOffTheMarkerTellsTheTruthAndTheNextRunTidiesUp() {
        use(Place.GCS);
        String source = "table: raw.numbers\nmaxParallelism: 2";
        succeed(source, "");
        int cuts = 0;
        while (true) {
            Fault cut = google.inject(Fault.on(Call.OBJECT_INSERT, Call.OBJECT_DELETE)
                    .after(cuts)
                    .always()
                    .answer(403, "forbidden"));
            run(source, "mode: replace");
            google.clearFaults();
            if (names().contains("_SUCCESS")) {
                assertThat(parts())
                        .as("after %d changes", cuts)
                        .isEqualTo(manifest().get("files").findValuesAsText("name"));
            }
            if (cut.hits() == 0) {
                break;
            }
            succeed(source, "mode: replace");
            cuts++;
        }
        assertThat(cuts).isEqualTo(9);
        assertHasNumbers(500);
    }

    @Test
    void anUnloadThatLacksOnlyItsMarkerIsNoEarlierUnload() {
        use(Place.GCS);
        google.inject(Fault.on(Call.OBJECT_INSERT).containing("_SUCCESS").answer(403, "forbidden"));
        assertFailed(Kind.NEEDS_FIX, run(NUMBERS, ""));
        assertThat(names()).doesNotContain("_SUCCESS");

        succeed(FEWER, "");

        assertHasNumbers(400);
    }

    @Test
    void ofTwoMachinesTheLaterTakesOverAndOfTwoRunsOnOneTheFirstGoesOn() {
        AtomicReference<RunSummary> here = new AtomicReference<>();
        AtomicReference<RunSummary> elsewhere = new AtomicReference<>();
        google.inject(Fault.on(Call.READ_ROWS).midStream(450, () -> {
            Path file = file(FEWER, "");
            here.set(Impatient.open(file, environment).run());
            elsewhere.set(Impatient.open(
                            file,
                            Map.of("TIDEMARK_HOME", work.resolve("elsewhere").toString()))
                    .run());
        }));

        RunSummary first = run(NUMBERS, "fileSize: 1kB");

        assertThat(assertFailed(Kind.SUPERSEDED, here.get())).contains("on this machine");
        assertThat(assertFailed(Kind.SUPERSEDED, first)).contains("taken over");
        assertWhole(elsewhere.get());
        assertHasNumbers(400);
    }

    @Test
    void aFolderThatCannotBeWrittenCostsNoQuery() {
        put("file", "");

        assertThat(assertFailed(Kind.NEEDS_FIX, run(NUMBERS, "uri: out/file/below")))
                .contains("is a file, not a folder", "uri");
        assertThat(requests(Call.QUERY)).isEmpty();
    }
}
