package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.firestore.Firestore;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.api.CheckReport;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.api.Watermark;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import dev.tidemark.workbench.text.Flags;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class VerifyTest extends OnBothWarehouses {

    @Test
    void findsWhatRunsCannotSeeAndRepairsExactlyThat() {
        Firestore client = rig.firestore("orders");
        rig.settings = "cursor: at";
        Stream.of("same", "edited", "removed", "kept")
                .forEach(id -> rig.set("orders/" + id, Map.of("n", 1, "at", stamp(T.minusSeconds(3600)))));
        rig.set("orders/newest", Map.of("n", 1, "at", stamp(T)));
        Watermark watermark = rig.run().watermark();
        rig.set("orders/edited", Map.of("n", 2, "at", stamp(T.minusSeconds(3600))));
        rig.set("orders/untracked", Map.of("n", 3));
        rig.set("orders/coming", Map.of("n", 4, "at", stamp(T.plusSeconds(60))));
        Futures.getUnchecked(client.document("orders/removed").delete());

        List<Scan> scans = new CopyOnWriteArrayList<>();
        rig.events.clear();
        VerifySummary found = rig.engine("home", (method, arguments, call) -> {
                    if (method.equals("read")) {
                        assertThat(rig.events(RunEvent.Planned.class)
                                        .get(0)
                                        .cost()
                                        .sourceReads())
                                .as("told before the scan")
                                .isGreaterThanOrEqualTo(6);
                        scans.add((Scan) arguments[0]);
                    }
                    return call.get();
                })
                .verify(rig.events::add);
        assertThat(scans).extracting(Scan::only).containsOnly(List.of(FieldPath.of("at")));
        assertThat(List.of(found.missing(), found.stale(), found.deleted(), found.pending(), found.repaired()))
                .containsExactly(2L, 1L, 1L, 1L, 0L);
        assertThat(found.differences())
                .extracting(VerifySummary.Difference::key)
                .containsExactly("orders/coming", "orders/untracked", "orders/edited", "orders/removed");
        assertThat(found.consistent()).isFalse();
        assertThat(rig.count("orders")).isEqualTo(5);

        assertThat(rig.tidemark().repair(false, event -> {}).repaired()).isEqualTo(4);
        assertThat(rig.count("orders")).isEqualTo(9);
        assertThat(rig.rows("SELECT _id, n FROM orders_latest ORDER BY 1"))
                .containsExactly(
                        row("coming", 4L),
                        row("edited", 2L),
                        row("kept", 1L),
                        row("newest", 1L),
                        row("same", 1L),
                        row("untracked", 3L));
        assertThat(rig.tidemark().preview().watermark()).isEqualTo(watermark);
        assertThat(rig.tidemark().verify().consistent()).isTrue();
        assertThat(rig.run().published()).isZero();
        assertThat(rig.staged()).isEmpty();
        assertThat(rig.tables())
                .containsExactlyInAnyOrder("orders", "orders_latest", "_tidemark_orders", "_tidemark__log_orders");
    }

    @Test
    void findsAnIndexThatWasRebuiltWithOtherContent() {
        String mapping = "{'properties':{'at':{'type':'date'}}}";
        ElasticsearchServer server = rig.elasticsearch(mapping);
        rig.settings = "cursor: at\ndeletes: ignore";
        Stream.of("a", "expired").forEach(id -> rig.index(id, line(id, -60, "'n':1")));
        rig.index("b", line("b", 0, "'n':1"));
        rig.run();
        server.deleteIndex(rig.index);
        rig.elasticsearch(mapping);
        rig.index("a", line("a", -60, "'n':2"));
        rig.index("b", line("b", 0, "'n':1"));

        VerifySummary repaired = rig.tidemark().repair(false, event -> {});
        assertThat(List.of(repaired.missing(), repaired.stale(), repaired.deleted(), repaired.repaired()))
                .containsExactly(0L, 1L, 1L, 1L);
        assertThat(rig.rows("SELECT id, n FROM orders_latest ORDER BY 1"))
                .as("deletes are ignored")
                .containsExactly(row("a", 2L), row("b", 1L), row("expired", 1L));
        assertThat(rig.tidemark().verify().consistent()).isTrue();
    }

    @Test
    void checkFindsATableBehindItsWatermark() {
        rig.settings = "cursor: at";
        rig.destination = "mode: merge";
        rig.lines(line("a", -60, ""), line("b", -30, ""), line("c", 0, ""));
        assertThatThrownBy(rig.tidemark()::verify).hasMessageContaining("Run the export first");
        rig.run();
        rig.execute("DELETE FROM orders WHERE id != 'a'");
        assertThat(rig.tidemark().check().findings())
                .anyMatch(finding -> finding.detail().contains("behind its watermark")
                        && Flags.remedy(finding).contains("--repair"));
        assertThat(rig.tidemark().repair(false, event -> {}).repaired()).isEqualTo(2);
        assertThat(rig.tidemark().check().findings()).allMatch(finding -> finding.outcome() == CheckReport.Outcome.OK);
    }

    @Test
    void aRunThatPublishesMeanwhileCausesNoFalseAlarm() {
        rig.firestore("orders");
        rig.set("orders/a", Map.of("n", 1));
        rig.run();
        VerifySummary summary = rig.engine("other", Rig.Tap.before("load", () -> {
                    rig.set("orders/a", Map.of("n", 2));
                    rig.set("orders/b", Map.of("n", 1));
                    rig.run();
                }))
                .verify(event -> {});
        assertThat(summary.differences()).isEmpty();
    }
}
