package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.internal.schema.SchemaCode;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A first run with default settings makes the columns that an analyst wants. */
class ColumnsTest extends OnBothWarehouses {
    private static final Instant TEN = Instant.parse("2026-03-04T10:00:00Z");

    @Test
    void timesAndPointsAreRecognisedHoweverTheyAreWritten() {
        rig.firestore("orders");
        rig.settings = "cursor: shipped";
        for (int n = 0; n < 3; n++) {
            rig.set(
                    "orders/o" + n,
                    Map.of(
                            "ends",
                            Map.of("_seconds", 1772618400, "_nanoseconds", 660000000),
                            "place",
                            Map.of("_latitude", 10.5, "_longitude", 120.5),
                            "paid",
                            n == 0 ? TEN.toString() : stamp(TEN),
                            "seen",
                            n == 0 ? "2026-03-04T11:00:00.000+01:00" : 1772618400,
                            "shipped",
                            TEN.toString(),
                            "born",
                            "1990-05-17",
                            "met",
                            "2026-03-04 10:00:00",
                            "code",
                            "20260304"));
        }
        assertThat(rig.run().extra()).isZero();
        assertThat(rig.types())
                .containsAllEntriesOf(Map.of("born", "DATE", "met", "DATETIME", "code", "STRING", "seen", "TIMESTAMP"));
        assertThat(rig.rows("SELECT ends, place, paid, seen, shipped FROM orders"
                        + " WHERE born = DATE '1990-05-17' AND met = DATETIME '2026-03-04 10:00:00'"))
                .hasSize(3)
                .containsOnly(row(TEN.plusMillis(660), "POINT(120.5 10.5)", TEN, TEN, TEN));
    }

    @Test
    void allDocumentsDecideAndStagedRowsFollowWithoutASecondRead() {
        rig.settings = "batch: {documents: 40}";
        rig.lines(IntStream.range(0, 100)
                .mapToObj(n -> "{'id':" + n
                        + ",'total':" + (n < 2 ? "'n/a'" : n + 0.5)
                        + ",'tag':" + (n == 99 ? "['a','b']" : "'a'")
                        + ",'note':" + (n < 50 ? "'2026-03-04T11:00:00.000+01:00'" : "'soon'")
                        + ",'daily':{" + (n < 50 ? "'all'" : "'2026-11-" + (n % 20 + 10) + "'") + ":" + n + "}}"));
        rig.engine("home", Rig.sampleOfFirst(2)).run(RunOptions.DEFAULT.withStageOnly(true), rig.events::add);
        RunSummary summary = rig.run();

        assertThat(List.of(summary.read(), summary.published(), summary.extra()))
                .containsExactly(0L, 100L, 2L);
        assertThat(summary.warnings())
                .singleElement()
                .asString()
                .contains("2 values of total")
                .doesNotContain("STRING");
        assertThat(rig.types())
                .isEqualTo(Map.of(
                        "id",
                        "INT64",
                        "total",
                        "FLOAT64",
                        "tag",
                        "REPEATED STRING",
                        "note",
                        "STRING",
                        "daily",
                        "JSON"));
        assertThat(rig.rows("SELECT total, tag, note FROM orders WHERE id IN (0, 99) ORDER BY id"))
                .containsExactly(
                        row(null, List.of("a"), "2026-03-04T11:00:00.000+01:00"), row(99.5, List.of("a", "b"), "soon"));
        assertThat(rig.trees("SELECT daily FROM orders WHERE id = 1")).containsExactly(Rig.tree("{'all':1}"));
        assertThat(rig.trees("SELECT _extra FROM orders WHERE id = 1")).containsExactly(Rig.tree("{'total':'n/a'}"));
        assertThat(rig.run().published()).as("the versions survived").isZero();
    }

    @Test
    void aResumeAfterTheTableWasMadeComesToTheSameTypes() {
        rig.lines("{'id':1,'r':{'tag':'a'}}", "{'id':2,'r':{'tag':['a','b'],'n':1}}");
        Rig.Tap failing = Rig.Tap.before("transact", () -> {
            throw CommonCode.UNREACHABLE.unavailable("The warehouse is gone.", "Try again.", null);
        });
        assertThat(rig.attempt(failing.over(Rig.sampleOfFirst(1))).failure()).isNotNull();
        assertThat(rig.run().resumed()).isTrue();
        assertThat(rig.values("SELECT o.r.tag FROM orders AS o ORDER BY id"))
                .containsExactly(List.of("a"), List.of("a", "b"));
    }

    @Test
    void existingColumnsKeepTheirTypesAndTakeOtherSpellings() {
        rig.lines("{'id':1,'note':'soon','paid':'2026-03-04T10:00:00Z','day':'2026-03-04'}");
        rig.run();
        rig.lines(Stream.of(1, 2)
                .map(id -> "{'id':" + id + ",'note':'2026-03-04','paid':{'_seconds':1772618400,'_nanoseconds':0},"
                        + "'day':'2026-03-04T10:00:00Z','late':" + (id == 1 ? "1" : "[2]") + "}"));
        assertThat(rig.run(Rig.sampleOfFirst(1)).warnings())
                .singleElement()
                .asString()
                .contains("2 values of day", "TIMESTAMP");
        assertThat(rig.rows("SELECT note, paid, late FROM orders_latest ORDER BY id"))
                .containsExactly(row("2026-03-04", TEN, List.of(1L)), row("2026-03-04", TEN, List.of(2L)));
    }

    @Test
    void whateverAMappingAcceptsReachesItsColumn() {
        ElasticsearchServer server = rig.elasticsearch("{'properties':{'day':{'type':'keyword'},'n':{'type':'long'},"
                + "'tag':{'type':'keyword'},'part':{'type':'nested'}}}");
        server.bulk(
                rig.index,
                300,
                n -> Rig.json(
                        n % 150 == 149
                                ? "{'n':'','tag':['a','b'],'part':[{'q':1},{'q':2}]}"
                                : "{'day':'2026-03-04','n':1,'tag':'a','part':{'q':1}}"));
        server.refresh(rig.index);
        assertThat(rig.run(Rig.sampleOfFirst(3)).extra()).isZero();
        assertThat(rig.types())
                .isEqualTo(Map.of(
                        "day",
                        "STRING",
                        "n",
                        "INT64",
                        "tag",
                        "REPEATED STRING",
                        "part",
                        "REPEATED RECORD",
                        "part.q",
                        "INT64"));
        assertThat(rig.rows("SELECT tag, part FROM orders WHERE n IS NULL"))
                .hasSize(2)
                .containsOnly(row(List.of("a", "b"), List.of(Map.of("q", 1L), Map.of("q", 2L))));

        rig.index("later", "{'n':[7],'tag':['a',null]}");
        rig.run();
        assertThat(rig.rows("SELECT n, tag FROM orders WHERE _id = 'later'")).containsExactly(row(7L, List.of("a")));
        assertThat(rig.trees("SELECT _extra FROM orders WHERE _id = 'later'"))
                .containsExactly(Rig.tree("{'tag':['a',null]}"));
    }

    @Test
    void secondsInADateOfTheDefaultFormatAreReportedAndCanBeReadAsSuch() {
        rig.elasticsearch("{'properties':{'made':{'type':'date'}}}");
        rig.index("a", "{'made':1772618400}");
        rig.index("b", "{'made':1772618400000}");
        assertThat(rig.run().warningDetails())
                .filteredOn(warning -> warning.is(SchemaCode.DATES_LOOK_LIKE_SECONDS))
                .singleElement()
                .satisfies(warning -> assertThat(warning.message()).contains("made", "TIMESTAMP_SECONDS"));

        rig.settings = "fields: {types: {made: TIMESTAMP_SECONDS}}";
        assertThat(rig.refusal()).contains("Change made from TIMESTAMP to TIMESTAMP_SECONDS");
        Stored.migrate(rig);
        assertThat(rig.values("SELECT made FROM orders")).containsExactly(TEN, TEN);
        assertThat(rig.run(RunOptions.DEFAULT.withReload(true)).warnings())
                .noneMatch(warning -> warning.contains("1970"));
        assertThat(rig.values("SELECT made FROM orders")).containsExactly(TEN, TEN);
        assertThat(rig.run().published()).isZero();
    }
}
