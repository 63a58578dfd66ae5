package dev.tidemark.exports;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tidemark.api.Preview;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.testkit.data.Orders;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PreviewTest extends OnBothWarehouses {

    @Test
    void isTheRunsOwnPlanAndWritesNothing() {
        rig.source = "{type: file, path: data.jsonl}\nkey: number";
        rig.settings = "cursor: updatedAt\nbatch: {size: 500kB}";
        rig.lines(LongStream.range(0, 5_000).mapToObj(Orders::json));
        List<String> calls = new CopyOnWriteArrayList<>();
        Preview preview = rig.engine("home", (method, arguments, call) -> {
                    calls.add(method);
                    return call.get();
                })
                .preview(RunOptions.DEFAULT);
        assertThat(calls).contains("describe").doesNotContainAnyElementsOf(Rig.WRITES);
        assertThat(folder).isDirectoryNotContaining(file -> !file.toString().matches(".*(data.jsonl|orders.yaml)"));

        RunSummary run = rig.run();
        assertThat(preview.documents()).isEqualTo(run.read());
        assertThat(preview.nextWatermark()).isEqualTo(run.watermark());
        assertThat(preview.bytes()).isCloseTo(run.bytes(), withinPercentage(5));
        assertThat(preview.batches())
                .hasSizeGreaterThan(3)
                .isEqualTo(rig.events(RunEvent.Planned.class).get(0).batches());
        assertThat(preview.timeline().stream()
                        .mapToLong(Preview.Bucket::documents)
                        .sum())
                .isEqualTo(5_000);
        assertThat(preview.columns().stream()
                        .collect(toMap(
                                Preview.Column::name,
                                column -> (column.mode().equals("REPEATED") ? "REPEATED " : "") + column.type())))
                .isEqualTo(rig.types());
    }

    @Test
    void showsDocumentsThatTheTableHasWhenNothingIsNew() {
        rig.firestore("orders");
        rig.settings = "cursor: at\nfields: {exclude: [secret]}";
        rig.set("orders/a", Map.of("at", stamp(T), "n", 1, "secret", "hidden"));
        rig.run();

        Preview preview = rig.tidemark().preview();

        assertThat(preview.documents()).isZero();
        assertThat(preview.samples()).singleElement().satisfies(sample -> {
            assertThat(sample.key()).isEqualTo("orders/a");
            assertThat(sample.toString()).contains("\"n\":1").doesNotContain("hidden");
        });
        assertThat(preview.columns())
                .contains(new Preview.Column("n", "n", "INT64", "NULLABLE", Preview.Change.NONE, 1, List.of("1"), 0));
    }

    @Test
    void describesEachColumnAndWhatWillChange() {
        rig.firestore("orders");
        rig.settings = "cursor: at";
        rig.set("orders/a", Map.of("at", stamp(T), "n", 1));
        rig.run();
        rig.set("orders/b", Map.of("at", stamp(T.plusSeconds(60)), "n", "many", "tags", List.of("x")));

        Preview preview = rig.tidemark()
                .preview(RunOptions.DEFAULT.withSince(T.minusSeconds(300).toString()));

        assertThat(preview.windowStart().instant()).contains(T.minusSeconds(300));
        assertThat(rig.tidemark().preview().windowStart().instant())
                .as("the last run came long after the lookback")
                .contains(T.plusNanos(1_000));
        assertThat(preview.columns())
                .contains(
                        new Preview.Column(
                                "n", "n", "INT64", "NULLABLE", Preview.Change.NONE, 1, List.of("1", "many"), 1),
                        new Preview.Column(
                                "tags",
                                "tags",
                                "STRING",
                                "REPEATED",
                                Preview.Change.ADDED,
                                0.5,
                                List.of("[\"x\"]"),
                                0));
        assertThat(preview.samples())
                .anyMatch(sample ->
                        sample.key().equals("orders/b") && sample.row().contains("\"_extra\":{\"n\":\"many\"}"));
        assertThat(preview.previewReads()).isPositive();
        assertThat(preview.cost().sourceReads()).isGreaterThanOrEqualTo(2);
        assertThat(preview.cost().bytesBilled() > 0).isEqualTo(into == Rig.Into.BIGQUERY);
    }

    @Test
    void aStartDateHoldsForEveryRunAndFillRatesAndCountsAreOfTheWholeSource() {
        rig.firestore("orders");
        rig.settings = "cursor: {field: at, start: " + T + "}";
        rig.set("orders/old", Map.of("at", stamp(T.minus(Duration.ofDays(30))), "n", 0));
        for (int n = 1; n <= 8; n++) {
            rig.set("orders/" + n, Map.of("at", stamp(T.plusSeconds(n)), "n", n));
        }
        assertThat(rig.run().published()).isEqualTo(8);
        rig.set("orders/new", Map.of("at", stamp(T.plusSeconds(600)), "rare", true));

        Preview preview = rig.tidemark().preview();

        assertThat(preview.documents()).isOne();
        assertThat(preview.sampled()).isEqualTo(10);
        assertThat(preview.columns())
                .extracting(Preview.Column::name, Preview.Column::filled)
                .contains(tuple("n", 0.9), tuple("rare", 0.1));
        assertThat(preview.timeline().stream()
                        .filter(bucket ->
                                bucket.from().value() >= preview.windowStart().value())
                        .mapToLong(Preview.Bucket::documents)
                        .sum())
                .isOne();
        assertThat(rig.run().published()).isOne();

        rig.settings = "cursor: {field: at, start: 2000-01-01}";
        assertThat(rig.run().published()).isOne();
        assertThat(rig.tidemark().preview().documents())
                .as("once it has reached back")
                .isZero();
    }
}
