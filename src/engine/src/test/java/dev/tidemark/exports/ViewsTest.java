package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.firestore.Firestore;
import com.google.common.collect.Maps;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ViewsTest extends OnBothWarehouses {
    @Test
    void aChildHasARowForEachElementOfTheCurrentDocuments() {
        rig.settings = "deletes: apply\nviews: {children: [items, items.options, box.tags]}";
        String b = "{'id':'b','t':{'t':1},'items':[],'box':{'tags':['p','q']}}";
        rig.lines("{'id':'a','items':[{'sku':'old','t':1}]}", b, "{'id':'c','items':[{'sku':'gone'}]}", "{'id':'d'}");
        rig.run();
        rig.lines("{'id':'a','items':[{'sku':'x'},{'sku':'y','options':[{'n':5},{'n':6}]}]}", b, "{'id':'d'}");

        assertThat(codes(rig.run())).isEmpty();

        assertThat(rig.rows("SELECT _key, _position, sku FROM orders_items ORDER BY 2"))
                .containsExactly(row("a", 0L, "x"), row("a", 1L, "y"));
        assertThat(rig.rows("SELECT * FROM orders_items_options ORDER BY 3"))
                .containsExactly(row("a", 1L, 0L, 5L), row("a", 1L, 1L, 6L));
        assertThat(columns("orders_items_options")).containsExactly("_key", "_items_position", "_position", "n");
        assertThat(rig.rows("SELECT _key, _position, value FROM orders_box_tags ORDER BY 2"))
                .containsExactly(row("b", 0L, "p"), row("b", 1L, "q"));
    }

    @Test
    void aMapHasARowForEachKeyWhateverItHolds() {
        rig.settings = "fields: {types: {votes: JSON}}\nviews: {children: votes}";
        List<String> names =
                List.of("u1", "a.b@example.org", "\"quoted\"", "back\\slash", "b\\.\\\"", "a/b~", "şe hir", "", "0");
        Map<String, Integer> votes = Maps.toMap(names, names::indexOf);
        rig.write(
                "data.jsonl",
                Json.write(Map.of("id", "a", "votes", votes)) + "\n{\"id\":\"b\",\"votes\":7}\n{\"id\":\"c\"}");

        rig.run();

        assertThat(rig.rows("SELECT _key, _position, _name, value FROM orders_votes"))
                .containsExactlyInAnyOrderElementsOf(names.stream()
                        .map(name -> row("a", null, name, votes.get(name).toString()))
                        .toList());
    }

    @Test
    void aPathGoesOnWithinJson() {
        rig.settings =
                "fields: {types: {meta: JSON}}\nviews: {children: [grid, grid.*, meta.users.*.roles, meta.parts.ids]}";
        rig.lines(
                "{'id':'a','grid':[[1,2],[3]],'meta':{'users':{'ann':{'roles':['r']}},'parts':[{},{'ids':[8]}]}}",
                "{'id':'b','meta':{'parts':{'ids':[9]}}}");

        assertThat(codes(rig.run())).isEmpty();

        assertThat(rig.trees("SELECT value FROM orders_grid ORDER BY _position"))
                .containsExactly(Rig.tree("[1,2]"), Rig.tree("[3]"));
        assertThat(rig.rows("SELECT _grid_position, _position, value FROM orders_grid_each ORDER BY 1, 2"))
                .containsExactly(row(0L, 0L, "1"), row(0L, 1L, "2"), row(1L, 0L, "3"));
        assertThat(rig.rows("SELECT _users_name, _position, value FROM orders_meta_users_roles"))
                .containsExactly(row("ann", 0L, "\"r\""));
        assertThat(rig.rows("SELECT _key, _parts_position, value FROM orders_meta_parts_ids ORDER BY 1"))
                .containsExactly(row("a", 1L, "8"), row("b", null, "9"));
    }

    @Test
    void theFlatViewGainsNewFieldsAlsoInModeMerge() {
        rig.destination = "mode: merge";
        rig.settings = "views: {flat: true, children: [tags]}";
        rig.lines("{'id':'a','customer':{'city':'Graz'},'tags':['x']}");
        rig.run();
        rig.lines("{'id':'a','customer':{'city':'Linz','geo':{'select':3}},'tags':['y']}");

        rig.run();

        assertThat(rig.rows("SELECT _key, customer_city, customer_geo_select, tags FROM orders_flat"))
                .containsExactly(row("a", "Linz", 3L, List.of("y")));
        assertThat(columns("orders_flat")).doesNotContain("customer");
        assertThat(rig.values("SELECT value FROM orders_tags")).containsExactly("y");
    }

    @Test
    void aNameThatTwoFieldsWantIsToldOfAndStaysWithTheFirst() {
        rig.settings = "views: {flat: true}";
        rig.lines("{'id':'a','customer':{'city':'inner'}}");
        rig.run();
        rig.lines("{'id':'a','customer':{'city':'inner'},'customer_city':'outer'}");

        assertThat(rig.run().warningDetails()).singleElement().satisfies(warning -> {
            assertThat(warning.code()).isEqualTo("view_columns_collide");
            assertThat(warning.message())
                    .contains("customer_city holds customer.city; customer_city_2 holds customer_city");
        });

        assertThat(codes(rig.run())).isEmpty();
        rig.lines("{'id':'a','customer':{'city':'inner'},'customer_city':'outer','more':1}");
        rig.run();
        assertThat(rig.rows("SELECT customer_city, customer_city_2, more FROM orders_flat"))
                .containsExactly(row("inner", "outer", 1L));
    }

    @Test
    void aFieldNeverTakesTheNameOfAViewsOwnColumn() {
        rig.settings = "views: {children: [items], history: true}";
        rig.lines("{'id':'a','_valid_to':'mine','items':[{'_key':'inner'}]}");

        assertThat(rig.tidemark().preview().warnings())
                .anyMatch(warning -> warning.contains("_key_2 holds items._key"));
        assertThat(codes(rig.run())).containsExactly("view_columns_collide", "view_columns_collide");

        assertThat(rig.rows("SELECT _key, _key_2 FROM orders_items")).containsExactly(row("a", "inner"));
        assertThat(rig.rows("SELECT _valid_to, _valid_to_2 FROM orders_history"))
                .containsExactly(row(null, "mine"));
    }

    @Test
    void eachVersionHoldsUntilTheNextOrTheDelete() {
        rig.settings = "deletes: apply\ndeleted: {field: n, equals: 0}\nviews: {history: true}";
        rig.lines("{'id':'a','n':1}", "{'id':'b','n':2}", "{'id':'c','n':3}", "{'id':'d','n':4}");
        rig.run();
        rig.lines("{'id':'a','n':5}", "{'id':'c','n':0}", "{'id':'d','n':4}");
        rig.run();

        Object first = rig.values("SELECT MIN(_read_at) FROM orders").get(0);
        Object second = rig.values("SELECT _read_at FROM orders WHERE n = 5").get(0);
        Object gone = rig.values("SELECT _read_at FROM orders WHERE n IS NULL").get(0);
        assertThat(rig.rows("SELECT _key, n, _deleted, _valid_from, _valid_to FROM orders_history ORDER BY 1, 4"))
                .containsExactly(
                        row("a", 1L, false, first, second),
                        row("a", 5L, false, second, null),
                        row("b", 2L, false, first, gone),
                        row("c", 3L, false, first, second),
                        row("c", 0L, true, second, null),
                        row("d", 4L, false, first, null));
    }

    @Test
    void theRowsOfAnAdoptedTableAreInTheViews() {
        rig.create(Column.of("id", ColumnType.STRING), Column.of("at", ColumnType.TIMESTAMP));
        String at = dialect().time(T, ColumnType.TIMESTAMP);
        String before = dialect().time(T.minusSeconds(60), ColumnType.TIMESTAMP);
        rig.execute("INSERT INTO orders VALUES ('a', " + before + "), ('a', " + at + "), (NULL, " + at + "), (NULL, "
                + before + ")");
        rig.settings = "cursor: at\nviews: {history: true, flat: true, children: tags}";
        rig.lines(line("a", 0, ""), line("b", 1, "'tags':['x']"));

        rig.run();

        assertThat(rig.rows("SELECT _valid_from, _valid_to FROM orders_history WHERE id = 'a' ORDER BY 1"))
                .containsExactly(row(T.minusSeconds(60), T), row(T, null));
        assertThat(rig.count("orders_history WHERE _valid_to IS NULL")).isEqualTo(4);
        assertThat(rig.count("orders_flat")).isEqualTo(4);
        assertThat(rig.rows("SELECT _key, value FROM orders_tags")).containsExactly(row("b", "x"));
    }

    @Test
    void aQuietRunMakesAndDropsViewsWithoutAQueryAndSparesThoseOfOthers() {
        rig.firestore("orders");
        rig.set("orders/a", Map.of("at", stamp(T), "items", List.of(1), "tags", List.of("x")));
        rig.settings = "cursor: at\nviews: {flat: true}";
        rig.table = "orders_old";
        rig.run();
        rig.table = "orders";
        rig.run();
        rig.execute("CREATE TABLE orders_tags AS SELECT 1 AS mine");
        rig.inWarehouse(warehouse -> {
            warehouse.defineView(warehouse.target().sibling("orders_history"), "SELECT 1 AS mine", "");
            return true;
        });
        List<String> calls = new ArrayList<>();
        Rig.Tap noting = (method, arguments, call) -> {
            calls.add(method);
            return call.get();
        };

        rig.settings = "cursor: at\nviews: {children: [items, tags], history: true}";
        assertThat(codes(rig.run(noting))).containsExactly("foreign_view", "foreign_view");
        assertThat(rig.count("orders_items")).isEqualTo(1);
        assertThat(rig.describe("orders_flat")).isEmpty();
        rig.settings = "cursor: at";
        rig.run(noting);

        assertThat(calls).doesNotContain("query", "execute", "transact", "load");
        assertThat(rig.tables())
                .contains("orders_latest", "orders_old_flat", "orders_old_latest")
                .doesNotContain("orders_items");
        assertThat(rig.values("SELECT mine FROM orders_history UNION ALL SELECT mine FROM orders_tags"))
                .hasSize(2);
    }

    @Test
    void aFlushBringsInANewArray() {
        Firestore firestore = rig.firestore("orders");
        rig.settings = "views: {children: [items, n], flat: true}";
        rig.set("orders/a", Map.of("n", 1));
        assertThat(rig.run().warnings())
                .satisfiesExactly(
                        items -> assertThat(items).contains("no view of items yet"),
                        n -> assertThat(n).contains("no view of n, which is a single INT64"));
        HandFollower follower = new HandFollower(rig, firestore);

        follower.flush(follower.set("orders/b", Map.of("items", List.of(Map.of("sku", "x")), "box", Map.of("w", 2))));

        assertThat(rig.rows("SELECT _key, sku FROM orders_items")).containsExactly(row("orders/b", "x"));
        assertThat(rig.values("SELECT box_w FROM orders_flat ORDER BY _key")).containsExactly(null, 2L);
    }

    @Test
    void theFirebaseChangelogHasChildrenAndHistory() {
        Firestore firestore = rig.firestore("orders");
        rig.destination = "layout: firebase";
        rig.settings = "views: {children: [items], history: true}";
        rig.set("orders/a", Map.of("items", List.of(1)));
        rig.set("orders/b", Map.of("items", List.of(2)));
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);

        follower.flush(follower.set("orders/a", Map.of("items", List.of(3, 4))), follower.delete("orders/b"));

        assertThat(rig.rows("SELECT _position, value FROM orders_items WHERE _key LIKE '%/orders/a' ORDER BY 1"))
                .containsExactly(row(0L, "3"), row(1L, "4"));
        assertThat(rig.count("orders_items")).isEqualTo(2);
        assertThat(rig.rows("SELECT document_id, _valid_to IS NULL FROM orders_history ORDER BY 1, _valid_from"))
                .containsExactly(row("a", false), row("a", true), row("b", false));
    }

    @Test
    void viewsWithoutMeaningOrWithOneNameAreRefused() {
        rig.settings = "views: {children: [a.b, A_b]}";
        assertThatThrownBy(rig::tidemark).hasMessageContaining("the same name as that of a.b, orders_A_b");
        rig.settings = "views: {children: [latest]}";
        assertThatThrownBy(rig::tidemark).hasMessageContaining("orders_latest");
        rig.settings = "views: {history: true}";
        rig.destination = "mode: merge";
        assertThatThrownBy(rig::tidemark).hasMessageContaining("only mode append keeps earlier versions");
        rig.firestore("orders");
        rig.settings = "views: {flat: true}";
        rig.destination = "layout: firebase";
        assertThatThrownBy(rig::tidemark).hasMessageContaining("no columns to spread");
    }

    private List<String> columns(String view) {
        return rig.inWarehouse(
                warehouse -> warehouse.query("SELECT * FROM " + view, 1).columns());
    }

    private static List<String> codes(RunSummary summary) {
        return summary.warningDetails().stream().map(Warning::code).toList();
    }
}
