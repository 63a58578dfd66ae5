package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.firestore.Firestore;
import com.google.common.collect.Maps;
import dev.tidemark.api.CheckReport;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.internal.support.Json;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EndToEndTest extends OnBothWarehouses {
    private static final String SETTINGS =
            "cursor: updatedAt\ndeleted: {field: state, equals: gone}\nbatch: {documents: 40}";

    @Test
    void firestore() {
        Firestore client = rig.firestore("orders");
        threeRuns(orders -> {
            Map<String, Map<String, Object>> documents = new HashMap<>();
            orders.forEach((id, order) -> documents.put(
                    "orders/" + id,
                    Maps.transformValues(order, value -> value instanceof Instant time ? stamp(time) : value)));
            LocalFirestore.write(client, documents);
        });
    }

    @Test
    void elasticsearch() {
        ElasticsearchServer server =
                rig.elasticsearch("{'properties':{'updatedAt':{'type':'date'},'total':{'type':'double'}}}");
        threeRuns(orders -> {
            orders.forEach((id, order) -> server.put(rig.index, id, Json.write(order)));
            server.refresh(rig.index);
        });
    }

    private void threeRuns(Consumer<Map<String, Map<String, Object>>> write) {
        rig.settings = SETTINGS;
        Map<String, Map<String, Object>> orders = new TreeMap<>();
        IntStream.range(0, 100)
                .forEach(n -> orders.put("o" + (100 + n), order(n, "open", T.minus(Duration.ofMinutes(99L - n)))));
        write.accept(orders);

        RunSummary first = rig.run();
        assertThat(List.of(first.read(), first.published(), first.extra())).containsExactly(100L, 100L, 0L);
        assertThat(first.watermark().instant()).contains(T);
        assertThat(rig.events(RunEvent.Planned.class).get(0).batches())
                .hasSizeGreaterThanOrEqualTo(3)
                .allMatch(batch -> batch.documents() <= 40);
        assertThat(rig.events(RunEvent.JobChanged.class).stream()
                        .filter(job -> job.state() == RunEvent.JobState.LOADED)
                        .mapToLong(RunEvent.JobChanged::rows)
                        .sum())
                .isEqualTo(100);
        assertThat(rig.events.get(0)).isInstanceOf(RunEvent.Started.class);
        assertThat(rig.events).last().isEqualTo(new RunEvent.Finished(first));
        assertLatestEquals(orders);

        Map<String, Map<String, Object>> changes = Map.of(
                "new", order(500, "open", T.plusSeconds(60)),
                "tied", order(501, "open", T),
                "o100", order(502, "paid", T.plusSeconds(30)),
                "o101", order(1, "gone", T.plusSeconds(40)));
        write.accept(changes);
        orders.putAll(changes);
        orders.remove("o101");

        RunSummary second = rig.run();
        assertThat(second.published()).isEqualTo(4);
        assertThat(second.read())
                .as("the four changes, and nothing that the last run published")
                .isEqualTo(4);
        assertThat(second.watermark().instant()).contains(T.plusSeconds(60));
        assertLatestEquals(orders);
        assertThat(rig.rows("SELECT state, _deleted FROM orders WHERE _id = 'o101' ORDER BY _read_at"))
                .containsExactly(row("open", false), row("gone", true));

        RunSummary third = rig.run();
        assertThat(third.published()).isZero();
        assertThat(third.watermark()).isEqualTo(second.watermark());
        assertThat(rig.count("orders")).isEqualTo(104);
        assertThat(rig.tables())
                .containsExactlyInAnyOrder("orders", "orders_latest", "_tidemark_orders", "_tidemark_apart_orders");
        assertThat(rig.staged()).isEmpty();
        assertThat(rig.tidemark().verify().consistent()).isTrue();
        assertThat(rig.tidemark().check().findings()).allMatch(finding -> finding.outcome() == CheckReport.Outcome.OK);
    }

    private void assertLatestEquals(Map<String, Map<String, Object>> orders) {
        List<List<Object>> expected = new ArrayList<>();
        orders.forEach((id, order) -> expected.add(row(
                id,
                order.get("updatedAt"),
                order.get("updatedAt"),
                order.get("state"),
                order.get("total"),
                order.get("customer"),
                order.get("items"),
                null)));
        assertThat(
                        rig.rows(
                                "SELECT _id, _cursor, updatedAt, state, total, customer, items, _extra FROM orders_latest ORDER BY _id"))
                .isEqualTo(expected);
    }

    private static Map<String, Object> order(long n, String state, Instant updatedAt) {
        return Map.of(
                "updatedAt",
                updatedAt,
                "state",
                state,
                "total",
                (double) n + 0.25,
                "customer",
                Map.of("city", "İzmir " + n, "vip", n % 2 == 0),
                "items",
                List.of(Map.of("sku", "a" + n, "quantity", n), Map.of("sku", "b", "quantity", 1L)));
    }
}
