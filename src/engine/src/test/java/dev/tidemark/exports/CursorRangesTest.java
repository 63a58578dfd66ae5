package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Watermark;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CursorRangesTest extends OnBothWarehouses {

    @Test
    void tiesAreNeitherSkippedNorRepeated() {
        ElasticsearchServer server = rig.elasticsearch("{'properties':{'at':{'type':'date'}}}");
        server.request("PUT", "/" + rig.index + "/_settings", "{\"max_result_window\":2}");
        rig.settings = "cursor: {field: at, lookback: 0s}";
        IntStream.range(0, 5).forEach(n -> rig.index("d" + n, line(n, 0, "")));
        assertThat(rig.run().published()).isEqualTo(5);
        rig.index("d5", line(5, 0, ""));
        assertThat(rig.run().published()).isEqualTo(1);
        assertThat(rig.run().published()).isZero();
        assertThat(rig.values("SELECT id FROM orders ORDER BY id")).containsExactly("0", "1", "2", "3", "4", "5");
    }

    @Test
    void aLateDocumentIsFoundWithinTheLookbackAndBySince() {
        rig.settings = "cursor: at";
        rig.lines(line("a", 0, ""));
        rig.run();
        rig.lines(line("a", 0, ""), line("late", -2, ""), line("later", -30, ""));
        rig.run();
        assertThat(rig.values("SELECT id FROM orders ORDER BY id")).containsExactly("a", "late");
        RunSummary widened =
                rig.run(RunOptions.DEFAULT.withSince(T.minusSeconds(3600).toString()));
        assertThat(widened.published()).isEqualTo(1);
        assertThat(widened.watermark().instant()).contains(T);
        assertThat(rig.refusal(RunOptions.DEFAULT.withSince("last week")))
                .contains("start last week", "--since", "2026-03-01");
    }

    @Test
    void sinceStartsAFirstRun() {
        rig.settings = "cursor: at";
        rig.lines(line("old", -30, ""), line("a", 0, ""));
        rig.run(RunOptions.DEFAULT.withSince(T.minusSeconds(60).toString()));
        rig.run();
        assertThat(rig.values("SELECT id FROM orders")).containsExactly("a");
    }

    @Test
    void documentsWithoutAUsableCursorAreExportedOnceAndReported() {
        rig.firestore("orders");
        rig.settings = "cursor: updatedAt";
        rig.set("orders/a", Map.of("updatedAt", stamp(T)));
        rig.set("orders/b", Map.of());
        rig.set("orders/c", Collections.singletonMap("updatedAt", null));
        rig.set("orders/d", Map.of("updatedAt", "2025-01-01"));
        RunSummary first = rig.run();
        assertThat(first.warnings()).anyMatch(warning -> warning.startsWith("3 documents cannot be tracked"));
        assertThat(rig.run().published()).isZero();
        assertThat(rig.rows("SELECT _id, _cursor FROM orders ORDER BY _id"))
                .containsExactly(row("a", T), row("b", null), row("c", null), row("d", null));
    }

    @Test
    void aCursorInTheFutureMovesNothing() {
        rig.settings = "cursor: at";
        String future = "{'id':'f','at':'2099-01-01T00:00:00Z'}";
        rig.lines(line("a", 0, ""), future);
        assertThat(rig.run().watermark().instant()).contains(T);
        rig.lines(line("a", 0, ""), future, line("b", 10, ""));
        assertThat(rig.run().watermark().instant()).contains(T.plusSeconds(600));
        assertThat(rig.values("SELECT id FROM orders ORDER BY id")).containsExactly("a", "b", "f");
    }

    @Test
    void localTimeSavedAsUtcSkipsNothingAndTheWatermarkFollowsTheClock() {
        rig.settings = "cursor: at";
        List<String> lines = new ArrayList<>();
        List<Watermark> watermarks = new ArrayList<>();
        for (int hours = 0; hours <= 6; hours += 2) {
            Instant clock = T.plus(Duration.ofHours(hours));
            lines.add(line(hours, (hours + 3) * 60, ""));
            rig.lines(lines.stream());
            RunSummary summary = rig.run((method, arguments, call) -> method.equals("now") ? clock : call.get());
            assertThat(summary.published()).isEqualTo(1);
            watermarks.add(summary.watermark());
        }
        assertThat(watermarks)
                .extracting(mark -> mark == null
                        ? null
                        : Duration.between(T, mark.instant().orElseThrow()).toHours())
                .containsExactly(null, null, 3L, 5L);
    }

    @Test
    void wildcardsBecomeColumnsAndSelectOnlyTheirPath() {
        rig.firestore("shops/{shop}/orders");
        rig.set("shops/s1/orders/o1", Map.of("n", 1));
        rig.set("shops/s2", Map.of("name", "two"));
        rig.set("shops/s2/orders/o1", Map.of("n", 2));
        rig.set("depots/d1/orders/o1", Map.of("n", 3));
        rig.run();
        assertThat(rig.rows("SELECT _key, _id, shop, n FROM orders_latest ORDER BY n"))
                .containsExactly(row("shops/s1/orders/o1", "o1", "s1", 1L), row("shops/s2/orders/o1", "o1", "s2", 2L));
    }

    @Test
    void aPatternGivesEveryDocumentOnce() {
        ElasticsearchServer server = rig.elasticsearch("{'properties':{'at':{'type':'date'},'n':{'type':'long'}}}");
        rig.index("same", line("a", 0, "'n':1"));
        server.createIndex(
                rig.index + "-b",
                Rig.json("{'mappings':{'properties':{'at':{'type':'date'},'n':{'type':'keyword'}}}}"));
        server.put(rig.index + "-b", "same", Rig.json(line("b", 1, "'n':'one'")));
        server.put(rig.index + "-c", "same", Rig.json("{'id':'c'}"));
        server.refresh(rig.index + "*");
        rig.source = rig.source.replace(rig.index, rig.index + "*");
        rig.settings = "cursor: at";
        rig.run();
        assertThat(rig.run().published()).isZero();
        assertThat(rig.values("SELECT id FROM orders_latest ORDER BY id")).containsExactly("a", "b", "c");
        assertThat(rig.trees("SELECT n FROM orders WHERE id < 'c' ORDER BY id"))
                .containsExactly(Rig.tree("1"), Rig.tree("'one'"));
    }

    @Test
    void filesAreBoundedByBytesWhateverTheDocumentsSizeOrCursor() {
        ElasticsearchServer server = rig.elasticsearch("{'dynamic':false,'properties':{'at':{'type':'date'}}}");
        server.bulk(
                rig.index, 3_012, n -> Rig.json(line(n, 0, "'text':'" + "x".repeat(n < 12 ? 900_000 : 1_000) + "'")));
        server.refresh(rig.index);
        rig.settings = "cursor: at\nbatch: {size: 2MB}";
        rig.run(RunOptions.DEFAULT.withStageOnly(true));
        assertThat(rig.staged().values()).allMatch(content -> content.length() <= 2_000_000);
        rig.run();
        assertThat(
                        rig.rows(
                                "SELECT COUNT(*), COUNT(DISTINCT id), COUNT(CASE WHEN LENGTH(text) = 900000 THEN 1 END) FROM orders"))
                .containsExactly(row(3_012L, 3_012L, 12L));
    }

    @Test
    void aTableTruncatedDuringARunFailsItAndAFirstRunFollows() {
        rig.settings = "cursor: at";
        rig.lines(line("old", -60, ""), line("a", 0, ""));
        rig.run();
        rig.lines(line("old", -60, ""), line("a", 0, ""), line("b", 1, ""));
        RunSummary failed = rig.attempt(Rig.Tap.before("transact", () -> rig.execute("TRUNCATE TABLE orders")));
        assertThat(failed.exitCode()).isEqualTo(1);
        assertThat(failed.failure().problem()).contains("was emptied");
        assertThat(rig.count("orders")).isZero();
        assertThat(rig.run().resumed()).isFalse();
        assertThat(rig.values("SELECT id FROM orders ORDER BY id")).containsExactly("a", "b", "old");
    }

    @Test
    void aDroppedTableOrStateIsMadeAgainWithoutRepeats() {
        rig.settings = "cursor: at";
        rig.lines(line("old", -60, "'a-b':1,'a:b':2"), line("a", 0, ""));
        rig.run();
        rig.execute("DROP TABLE _tidemark_orders");
        assertThat(rig.run().published()).isZero();
        assertThat(rig.types()).containsOnlyKeys("id", "at", "a_b", "a_b_2");
        rig.execute("DROP TABLE orders");
        assertThat(rig.run().published()).isEqualTo(2);
        assertThat(rig.count("orders_latest")).isEqualTo(2);
    }

    @Test
    void anEmptySourceSucceedsWithoutALoadJobAndMayLaterHaveAnyCursor() {
        rig.firestore("orders");
        rig.settings = "cursor: serial";
        for (int run = 0; run < 2; run++) {
            assertThat(rig.run().published()).isZero();
            assertThat(rig.events(RunEvent.JobChanged.class)).isEmpty();
            assertThat(rig.count("orders_latest")).isZero();
        }
        rig.set("orders/a", Map.of("serial", 7));
        assertThat(rig.run().watermark()).isEqualTo(new Watermark(7, false));
        assertThat(rig.values("SELECT _cursor FROM orders_latest")).containsExactly(7L);
    }

    @Test
    void epochAndNestedCursorsAreTimes() {
        rig.settings = "cursor: meta.at";
        rig.lines("{'id':1,'meta':{'at':" + T.toEpochMilli() + "}}");
        assertThat(rig.run().watermark().instant()).contains(T);
        assertThat(rig.rows("SELECT _cursor, meta." + quoted("at") + " FROM orders"))
                .containsExactly(row(T, T.toEpochMilli()));
    }

    @Test
    void anUnusableCursorIsRefusedBeforeAnythingIsWritten() {
        rig.lines("{'id':1,'updatedAt':'2025-01-01','serial':4,'name':'x'}");
        Map.of(
                        "cursor: updated_at", "Did you mean updatedAt?",
                        "cursor: {field: updated_at, kind: iso}", "Did you mean updatedAt?",
                        "cursor: name", "holds no time or whole number",
                        "cursor: {field: updatedAt, lookback: 5}", "such as 5s or 5m",
                        "cursor: {field: serial, lookback: 5m}", "is a sequence")
                .forEach((settings, message) -> {
                    rig.settings = settings;
                    assertThat(rig.refusal()).contains(message);
                });
        assertThat(rig.tables()).isEmpty();
        assertThat(rig.staged()).isEmpty();
    }
}
