package dev.tidemark.exports;

import static dev.tidemark.api.Verdict.Outcome.DIFFERS;
import static dev.tidemark.api.Verdict.Outcome.MATCHES;
import static dev.tidemark.api.Verdict.Outcome.UNCHECKED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.google.cloud.firestore.Firestore;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.api.Health;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.Warning;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a run says of its table, and what it does about deletes. The trackers have tests of their own. */
class VerdictTest extends OnBothWarehouses {
    private Firestore firestore;

    @BeforeEach
    void fillSource() {
        firestore = rig.firestore("orders");
        rig.settings = "cursor: at";
        IntStream.range(0, 6).forEach(n -> set("o" + n, n, -60 + n));
    }

    @Test
    void aQuietRunWritesOnlyANoteWhichAnotherMachineReads() {
        rig.settings += "\nafter: INSERT INTO runs VALUES (1)";
        rig.inWarehouse(warehouse -> {
            warehouse.prepare();
            return warehouse;
        });
        rig.execute("CREATE TABLE runs (n INT64)");
        RunSummary first = rig.run();
        List<String> calls = new CopyOnWriteArrayList<>();

        Verdict quiet = Rig.succeeded(rig.engine("empty home", (method, arguments, call) -> {
                            calls.add(method);
                            return call.get();
                        })
                        .run(RunOptions.DEFAULT, event -> {}))
                .verdict();

        assertThat(calls).contains("describeAs").doesNotContain("query", "load", "createStaging", "transact");
        assertThat(numbers(quiet)).containsExactly(MATCHES, 6L, 6L, 0L);
        assertThat(rig.count("runs")).isEqualTo(2);
        // The engine alone keeps no logbook, so this is what the state tells.
        TableStatus known = rig.tidemark().status();
        assertThat(known.health()).isEqualTo(Health.OK);
        assertThat(rig.values("SELECT run_id FROM _tidemark_orders")).containsExactly(first.runId());
        assertThat(known.verdict().checkedAt())
                .isEqualTo(quiet.checkedAt())
                .isAfter(first.verdict().checkedAt());
        assertThat(rig.values("SELECT verdict FROM _tidemark_orders")).containsExactly("matches");
        assertThat(rig.staged()).isEmpty();
    }

    @Test
    void rowsThatSomeoneRemovedFromTheTableComeBack() {
        rig.run();
        rig.execute("DELETE FROM orders WHERE _id = 'o1'");

        assertThat(numbers(rig.run().verdict())).containsExactly(MATCHES, 6L, 6L, 0L);
        assertThat(rig.count("orders_latest")).isEqualTo(6);
    }

    @Test
    void tooManyDeletesWaitWhileTheRestIsPublishedHoweverTheTableGrows() {
        rig.run();
        delete("o0", "o1", "o2", "o3");
        set("o5", 50, 1);

        RunSummary held = rig.run();

        assertThat(numbers(held.verdict())).containsExactly(DIFFERS, 2L, 6L, 4L);
        assertThat(held.warningDetails()).anyMatch(warning -> warning.remedies().contains(Remedy.ALLOW_DELETES));
        assertThat(rig.values("SELECT n FROM orders_latest WHERE _id = 'o5'")).containsExactly(50L);

        IntStream.range(10, 20).forEach(n -> set("o" + n, n, n));
        rig.run();
        assertThat(numbers(rig.run().verdict())).containsExactly(DIFFERS, 12L, 16L, 4L);

        RunSummary allowed = rig.run(RunOptions.DEFAULT.withAllowDeletes(true));
        assertThat(allowed.published()).isEqualTo(4);
        assertThat(numbers(allowed.verdict())).containsExactly(MATCHES, 12L, 12L, 0L);
        assertThat(rig.count("orders_latest")).isEqualTo(12);
    }

    @Test
    void ignoredDeletesAreCountedApartAndHideNoLateArrival() {
        rig.settings += "\ndeletes: ignore";
        rig.destination = "mode: merge";
        rig.run();
        delete("o1");
        rig.run();
        set("o1b", 7, -600);

        Verdict ignoring = rig.run().verdict();

        assertThat(numbers(ignoring)).containsExactly(MATCHES, 6L, 7L, 0L);
        assertThat(ignoring.apart()).containsExactly(entry(Verdict.Apart.DELETES_IGNORED, 1L));

        rig.settings = "cursor: at";
        assertThat(rig.run().verdict().apart()).isEmpty();
        assertThat(rig.values("SELECT _id FROM orders ORDER BY 1"))
                .containsExactly("o0", "o1b", "o2", "o3", "o4", "o5");
    }

    @Test
    void sharedKeysAreCountedAndTheNextBestTakesOverAKey() {
        rig.settings += "\nkey: n";
        set("second", 5, -100);
        set("third", 5, -200);

        RunSummary first = rig.run();

        assertThat(numbers(first.verdict())).containsExactly(MATCHES, 8L, 6L, 0L);
        assertThat(first.verdict().apart()).containsExactly(entry(Verdict.Apart.SHARED_KEYS, 2L));
        assertThat(first.warnings()).anyMatch(warning -> warning.startsWith("2 documents have no row"));
        assertThat(rig.tidemark().verify().sharedKeys()).isEqualTo(2);

        delete("o5");
        assertThat(numbers(rig.run().verdict())).containsExactly(MATCHES, 7L, 6L, 0L);
        assertThat(rig.values("SELECT _id FROM orders_latest WHERE n = 5")).containsExactly("second");
    }

    @Test
    void linesOfAFileThatShareAKeyAreCounted() {
        rig.source = "{type: file, path: data.jsonl}\nkey: id";
        rig.lines(IntStream.range(0, 100).mapToObj(n -> line(n % 10, n, "")));

        Verdict verdict = rig.run().verdict();

        assertThat(numbers(verdict)).containsExactly(MATCHES, 100L, 10L, 0L);
        assertThat(verdict.apart()).containsExactly(entry(Verdict.Apart.SHARED_KEYS, 90L));
        assertThat(rig.tidemark().verify().sharedKeys()).isEqualTo(90);
    }

    @ParameterizedTest
    @CsvSource({"append, orders_latest", "merge, orders"})
    void aDeletedRuleThatIsAddedOrRemovedHoldsForOlderRowsToo(String mode, String latest) {
        rig.destination = "mode: " + mode;
        rig.run();

        rig.settings += "\ndeleted: {field: n, equals: 1}";
        Verdict marked = rig.run().verdict();

        assertThat(numbers(marked)).containsExactly(MATCHES, 6L, 5L, 0L);
        assertThat(marked.apart()).containsExactly(entry(Verdict.Apart.SOFT_DELETED, 1L));
        assertThat(rig.values("SELECT n FROM " + latest + " ORDER BY 1")).containsExactly(0L, 2L, 3L, 4L, 5L);

        rig.settings = "cursor: at";
        assertThat(rig.run().published()).isEqualTo(1);
        assertThat(rig.count(latest)).isEqualTo(6);
    }

    @Test
    void aTableBegunLaterIsComparedFromThereAndGrowsBackByBoundedBackfills() {
        assertThat(numbers(rig.run(RunOptions.DEFAULT.withSince(minute(-56))).verdict()))
                .containsExactly(MATCHES, 2L, 2L, 0L);
        assertThat(rig.tidemark().verify().consistent()).isTrue();

        RunSummary backfill = rig.run(RunOptions.DEFAULT.withSince(minute(-60)).withUntil(minute(-58)));

        assertThat(backfill.verdict().outcome()).isEqualTo(UNCHECKED);
        assertThat(backfill.watermark().toString()).isEqualTo(minute(-55));
        assertThat(rig.values("SELECT n FROM orders ORDER BY 1")).containsExactly(0L, 1L, 4L, 5L);

        rig.run(RunOptions.DEFAULT.withSince(minute(-58)).withUntil(minute(-56)));
        assertThat(numbers(rig.run().verdict())).containsExactly(MATCHES, 4L, 4L, 0L);
        assertThat(rig.count("orders")).isEqualTo(6);
        assertThat(rig.refusal(RunOptions.DEFAULT.withSince(minute(0)).withUntil(minute(0))))
                .contains("not after", "--until");
    }

    @Test
    void aWatermarkAheadOfEveryDocumentOrOfTheClockIsPulledBack() {
        rig.settings = "cursor: n";
        set("stray", 99_999_999, 0);
        rig.run();
        delete("stray");
        assertThat(rig.run().watermark().value()).isEqualTo(5);

        rig.table = "timed";
        rig.settings = "cursor: at";
        Instant fast = Instant.now().plus(Duration.ofDays(400));
        rig.set("orders/future", Map.of("n", 9, "at", stamp(fast.minusSeconds(60))));
        rig.run((method, arguments, call) -> method.equals("now") ? fast : call.get());
        set("o0", 10, 0);

        RunSummary sober = rig.run();

        assertThat(sober.watermark().instant()).contains(T);
        assertThat(sober.warningDetails()).extracting(Warning::code).contains("watermark_pulled_back");
        assertThat(rig.values("SELECT n FROM timed_latest WHERE _id = 'o0'")).containsExactly(10L);
    }

    private static List<Object> numbers(Verdict verdict) {
        return row(verdict.outcome(), verdict.documents(), verdict.rows(), verdict.waitingDeletes());
    }

    private static String minute(int minutes) {
        return T.plus(Duration.ofMinutes(minutes)).toString();
    }

    private void set(String id, long n, int minutes) {
        rig.set("orders/" + id, Map.of("n", n, "at", stamp(T.plus(Duration.ofMinutes(minutes)))));
    }

    private void delete(String... ids) {
        Stream.of(ids)
                .forEach(id ->
                        Futures.getUnchecked(firestore.document("orders/" + id).delete()));
    }
}
