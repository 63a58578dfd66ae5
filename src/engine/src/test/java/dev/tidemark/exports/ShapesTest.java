package dev.tidemark.exports;

import static dev.tidemark.exports.Rig.tree;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.api.Preview;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Watermark;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.support.Json;
import dev.tidemark.testkit.firestore.LocalFirestore;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ShapesTest extends OnBothWarehouses {

    @Test
    void awkwardNamesBecomeLegalDistinctAndRecognisable() {
        rig.lines("{'id':1,'plan:tier':'a','plan-tier':'b','@ts':1,'2fa':true,'şehir':'x','名前':'y'}");
        assertThat(rig.tidemark().preview().columns())
                .extracting(Preview.Column::source, Preview.Column::name)
                .contains(
                        tuple("plan-tier", "plan_tier"),
                        tuple("plan:tier", "plan_tier_2"),
                        tuple("@ts", "ts"),
                        tuple("2fa", "_2fa"),
                        tuple("şehir", "sehir"),
                        tuple("名前", "MingQian"));
        rig.run();
        rig.lines("{'id':1,'plan:tier':'c','plan_tier':'d'}");
        rig.run();
        assertThat(
                        rig.rows(
                                "SELECT plan_tier, plan_tier_2, plan_tier_3, ts, _2fa, sehir, MingQian FROM orders ORDER BY _read_at"))
                .containsExactly(row("b", "a", null, 1L, true, "x", "y"), row(null, "c", "d", null, null, null, null));
        assertThat(Column.find(rig.describe("orders").orElseThrow().columns(), "sehir")
                        .orElseThrow()
                        .description())
                .contains("şehir");
    }

    @Test
    void keywordsAndOwnNamesSurvive() {
        rig.settings = "cursor: group";
        rig.lines("{'id':'a','group':1,'select':2,'_key':'x','_PARTITIONTIME':3,'_order':4,'t':5,'s':6,'kind':7}");
        assertThat(rig.run().watermark()).isEqualTo(new Watermark(1, false));
        assertThat(rig.run().published()).isZero();
        assertThat(rig.rows("SELECT _key, _cursor, " + quoted("group") + ", " + quoted("select")
                        + ", f_key, f_PARTITIONTIME, f_order, o.t, o.s, kind FROM orders_latest AS o"))
                .containsExactly(row("a", 1L, 1L, 2L, "x", 3L, 4L, 5L, 6L, 7L));
    }

    @Test
    void recordsNamedLikeTheAliasesOfOurSqlShadowNothing() {
        rig.lines("{'id':'a','t':{'_key':1},'s':{'_order':2},'r':{'_key':3},'c':{'kind':4},'n':{'_key':5}}");
        rig.run();
        rig.lines("{'id':'a','t':{'_key':6}}");
        assertThat(rig.run().published()).isEqualTo(1);
        assertThat(rig.rows("SELECT _key, o.t._key FROM orders_latest AS o")).containsExactly(row("a", 6L));
    }

    @Test
    void namesThatDifferInCaseKeepTheirOwnColumns() {
        rig.lines("{'id':1,'skuId':1}");
        rig.run();
        rig.lines("{'id':1,'skuId':1}", "{'id':2,'SKUID':2,'skuId':3}");
        rig.run();
        assertThat(rig.rows("SELECT skuId, SKUID_2 FROM orders ORDER BY id"))
                .containsExactly(row(1L, null), row(3L, 2L));
    }

    @Test
    void hostileNamesAndValuesStayText() {
        String hostile = "a'b\"c`d;\n*/ DROP TABLE orders -- \\ ? @p $1 %s";
        rig.firestore("unused");
        String collection = "x'`;*\"";
        rig.source = "{type: firestore, project: " + rig.project + ", collection: " + Json.write(collection)
                + ", emulator: '" + LocalFirestore.shared().hostAndPort() + "'}";
        rig.settings = "deleted: {field: state, equals: " + Json.write(hostile) + "}";
        rig.set(collection + "/it's", Map.of(hostile, hostile));
        rig.set(collection + "/b", Map.of("state", hostile));
        rig.run();
        assertThat(rig.run().published()).isZero();
        assertThat(rig.rows("SELECT _key, a_b_c_d_DROP_TABLE_orders_p_1_s FROM orders_latest"))
                .containsExactly(row(collection + "/it's", hostile));
    }

    @Test
    void nestedArraysAndNullItemsKeepTheirPositions() {
        rig.lines("{'id':1,'grid':[[1,2],[3]],'marks':[4,null,6],'plain':[1]}");
        rig.run();
        rig.lines("{'id':1,'grid':[[1,2],[3]],'marks':[4,null,6],'plain':[7,null,[8]]}");
        assertThat(rig.run().extra()).isEqualTo(1);
        assertThat(rig.types())
                .containsAllEntriesOf(Map.of("grid", "JSON", "marks", "JSON", "plain", "REPEATED INT64"));
        assertThat(rig.trees("SELECT grid FROM orders_latest")).containsExactly(tree("[[1,2],[3]]"));
        assertThat(rig.trees("SELECT marks FROM orders_latest")).containsExactly(tree("[4,null,6]"));
        assertThat(rig.trees("SELECT _extra FROM orders_latest")).containsExactly(tree("{'plain':[7,null,[8]]}"));
    }

    @Test
    void emptyFieldsGetTheirColumnWhenAValueComes() {
        rig.lines("{'id':1,'a':[1,2,3],'b':[{'q':1},{'q':2}],'c':[],'d':{'e':{}},'f':null}");
        rig.run();
        assertThat(rig.types())
                .isEqualTo(Map.of("id", "INT64", "a", "REPEATED INT64", "b", "REPEATED RECORD", "b.q", "INT64"));
        assertThat(rig.rows("SELECT a, b FROM orders"))
                .containsExactly(row(List.of(1L, 2L, 3L), List.of(Map.of("q", 1L), Map.of("q", 2L))));
        rig.lines("{'id':1,'b':[{'p':'x','q':3}],'c':['x'],'d':{'e':{'g':true}},'f':1.5}");
        rig.run();
        assertThat(rig.rows("SELECT b, c, d.e.g, f FROM orders_latest"))
                .containsExactly(row(List.of(Map.of("p", "x", "q", 3L)), List.of("x"), true, 1.5));
    }

    @Test
    void aMapKeyedByDataIsOneColumn() {
        rig.lines(IntStream.range(0, 12_000).mapToObj(n -> "{'id':" + n + ",'votes':{'u" + n + "':true}}"));
        assertThat(rig.run().extra()).isZero();
        assertThat(rig.types()).isEqualTo(Map.of("id", "INT64", "votes", "JSON"));
        assertThat(rig.trees("SELECT votes FROM orders WHERE id = 11999")).containsExactly(tree("{'u11999':true}"));
    }

    @Test
    @Tag("slow")
    void aWideTableKeepsItsColumnMap() {
        String fields = IntStream.range(0, 1_200)
                .mapToObj(n -> "'reading-" + n + "':" + n)
                .collect(joining(","));
        rig.lines("{'id':1," + fields + "}");
        rig.run();
        rig.lines("{'id':1,'reading_7':-1," + fields + "}");
        assertThat(rig.run().extra()).isZero();
        assertThat(rig.rows("SELECT reading_7, reading_7_2, reading_1199 FROM orders_latest"))
                .containsExactly(row(7L, -1L, 1199L));
        assertThat((String)
                        rig.values("SELECT column_map FROM _tidemark_orders").get(0))
                .hasSizeLessThan(20_000);
    }

    @Test
    void nestingBeyondTheLimitIsJson() {
        rig.lines("{'id':1,'a':" + "{'a':".repeat(20) + "7" + "}".repeat(21));
        rig.run();
        String deepest = "a" + ".a".repeat(14);
        assertThat(rig.types()).containsEntry(deepest, "JSON");
        assertThat(rig.trees("SELECT o." + deepest + " FROM orders AS o"))
                .containsExactly(tree("{'a':".repeat(6) + "7" + "}".repeat(6)));
    }

    @Test
    void aFractionWidensItsColumnWithinARun() {
        rig.settings = "batch: {documents: 2000}";
        rig.lines(Stream.concat(
                prices(5_000), Stream.of("{'id':-1,'price':3.5,'box':{'kg':0.5,'fragile':true},'late':[1]}")));
        assertThat(rig.run(Rig.sampleOfFirst(10)).extra()).isZero();
        assertThat(rig.types())
                .containsAllEntriesOf(Map.of(
                        "price", "FLOAT64", "box.kg", "FLOAT64", "box.fragile", "BOOL", "late", "REPEATED INT64"));
        assertThat(rig.rows("SELECT COUNT(*), SUM(price), SUM(box.kg) FROM orders"))
                .containsExactly(row(5_001L, 15_003.5, 5_000.5));
    }

    @Test
    void aFractionWidensAPublishedColumnAndOtherMisfitsGoToExtra() {
        rig.lines(prices(3));
        rig.run();
        rig.lines(Stream.concat(prices(3), Stream.of("{'id':3,'price':3.5,'box':{'kg':0.5}}")));
        assertThat(rig.tidemark().preview().columns())
                .filteredOn(column -> column.change() != Preview.Change.NONE)
                .extracting(Preview.Column::name, Preview.Column::change)
                .containsExactly(tuple("price", Preview.Change.WIDENED));
        rig.run();
        rig.lines(Stream.concat(
                prices(3),
                Stream.of(
                        "{'id':3,'price':3.5,'box':{'kg':0.5}}",
                        "{'id':4,'price':'free'}",
                        "{'id':5,'price':{'net':1}}")));
        RunSummary summary = rig.run();
        assertThat(summary.extra()).isEqualTo(2);
        assertThat(summary.warnings())
                .anyMatch(warning -> warning.contains("2 values of price") && warning.contains("JSON"));
        assertThat(rig.values("SELECT price FROM orders ORDER BY id")).containsExactly(3.0, 3.0, 3.0, 3.5, null, null);
        assertThat(rig.trees("SELECT _extra FROM orders WHERE id > 2 ORDER BY id"))
                .containsExactly(tree("{'box.kg':0.5}"), tree("{'price':'free'}"), tree("{'price':{'net':1}}"));
    }

    @Test
    void aPublishedArrayOrAColumnWithAHugeIntegerIsNotWidened() {
        rig.settings = "deletes: ignore";
        rig.lines("{'id':1,'one':9007199254740993,'many':[1]}");
        rig.run();
        rig.lines("{'id':2,'one':0.5,'many':[2,0.5]}");
        assertThat(rig.run().warnings())
                .anyMatch(warning -> warning.contains("of many") && warning.contains("REPEATED FLOAT64"));
        assertThat(rig.rows("SELECT one, many FROM orders WHERE id = 1"))
                .containsExactly(row(9007199254740993L, List.of(1L)));
        assertThat(rig.trees("SELECT _extra FROM orders WHERE id = 2"))
                .containsExactly(tree("{'one':0.5,'many':[2,0.5]}"));
    }

    @Test
    void aHugeIntegerInTheSameRunPreventsWideningToo() {
        rig.lines("{'id':1,'n':1}", "{'id':2,'n':0.5}", "{'id':3,'n':9007199254740993}");
        assertThat(rig.run(Rig.sampleOfFirst(1)).extra()).isEqualTo(1);
        assertThat(rig.values("SELECT n FROM orders ORDER BY id")).containsExactly(1L, null, 9007199254740993L);
    }

    @Test
    void newFieldsOfARecordLandUnderTheirOwnNames() {
        rig.lines("{'id':1,'r':{'m':'m1'}}");
        rig.run();
        rig.lines("{'id':1,'r':{'z':'z2','m':'m2'}}", "{'id':2,'r':{'a':'a3','z':'z3'}}");
        rig.run(Rig.sampleOfFirst(1));
        assertThat(rig.rows("SELECT o.r.a, o.r.m, o.r.z FROM orders AS o ORDER BY id, _read_at"))
                .containsExactly(row(null, "m1", null), row(null, "m2", "z2"), row("a3", null, "z3"));
    }

    private static Stream<String> prices(int count) {
        return IntStream.range(0, count).mapToObj(n -> "{'id':" + n + ",'price':3,'box':{'kg':1}}");
    }
}
