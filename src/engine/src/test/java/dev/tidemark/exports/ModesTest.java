package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.firestore.Firestore;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.api.RunOptions;
import dev.tidemark.testkit.firestore.LocalFirestore;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ModesTest extends OnBothWarehouses {

    @Test
    void mergeKeepsOneRowPerLiveKeyHoweverOldItWas() {
        rig.settings = "cursor: at\ndeleted: {field: gone, equals: true}";
        rig.destination = "mode: merge";
        rig.lines(
                line("old", -200_000, "'n':1"),
                line("b", -100_000, "'n':1"),
                line("c", 0, "'n':1"),
                line("never", 0, "'gone':true"));
        assertThat(rig.run().published()).isEqualTo(3);
        rig.lines(line("old", 5, "'n':2"), line("b", 6, "'gone':true"), line("c", 0, "'n':1"));
        assertThat(rig.run().published()).isEqualTo(2);
        assertThat(rig.run().published()).isZero();
        assertThat(rig.rows("SELECT id, n FROM orders ORDER BY id")).containsExactly(row("c", 1L), row("old", 2L));
        assertThat(rig.count("orders_latest")).isEqualTo(2);
    }

    @Test
    void replaceMirrorsTheSourceEvenWithACursorAndIgnoredDeletes() {
        rig.settings = "cursor: at\ndeletes: ignore";
        rig.destination = "mode: replace";
        rig.lines(line("a", -60, "'n':1"), line("b", -60, "'n':1"), line("c", 0, "'n':1"));
        rig.run();
        rig.lines(line("a", -60, "'n':2"), line("c", 0, "'n':1"));
        assertThat(rig.run().published()).isEqualTo(2);
        assertThat(rig.rows("SELECT id, n FROM orders ORDER BY id")).containsExactly(row("a", 2L), row("c", 1L));
    }

    @Test
    void withoutACursorOnlyChangesAreAppendedAndAKeyMayComeBack() {
        rig.lines("{'id':'a','n':1}", "{'id':'b','n':1}", "{'id':'c','n':1}");
        rig.run();
        rig.lines("{'n':2,'id':'a'}", "{'n':1,'id':'c'}");
        assertThat(rig.run().published()).isEqualTo(2);
        assertThat(rig.run().published()).isZero();
        assertThat(rig.values("SELECT id FROM orders_latest ORDER BY id")).containsExactly("a", "c");
        rig.lines("{'id':'a','n':1}", "{'id':'b','n':1}", "{'id':'c','n':1}");
        rig.run();
        assertThat(rig.rows("SELECT _key, n, _deleted FROM orders ORDER BY _key, _read_at"))
                .containsExactly(
                        row("a", 1L, false),
                        row("a", 2L, false),
                        row("a", 1L, false),
                        row("b", 1L, false),
                        row("b", null, true),
                        row("b", 1L, false),
                        row("c", 1L, false));
    }

    @Test
    void losingMostKeysNeedsConsentUnlessDeletesAreIgnored() {
        rig.lines("{'id':1}", "{'id':2}", "{'id':3}");
        rig.run();
        rig.lines("{'id':1}");
        assertThat(rig.refusal()).contains("More than half", "--allow-deletes");
        assertThat(rig.staged()).isEmpty();
        rig.settings = "deletes: ignore";
        assertThat(rig.run().published()).isZero();
        rig.settings = "";
        assertThat(rig.run(RunOptions.DEFAULT.withAllowDeletes(true)).published())
                .isEqualTo(2);
        assertThat(rig.values("SELECT id FROM orders_latest")).containsExactly(1L);
    }

    @Test
    void ofDocumentsThatShareAKeyTheGreatestCursorWins() {
        rig.firestore("orders");
        rig.settings = "cursor: at\nkey: [shop, number]";
        rig.set("orders/x", Map.of("shop", "a/b", "number", 1, "at", stamp(T)));
        rig.set("orders/y", Map.of("shop", "a/b", "number", 1, "at", stamp(T.minusSeconds(60))));
        rig.set("orders/z", Map.of("shop", "a", "number", "b/1", "at", stamp(T)));
        assertThat(rig.run().published()).isEqualTo(2);
        assertThat(rig.run().published()).isZero();
        rig.set("orders/y", Map.of("shop", "a/b", "number", 1, "at", stamp(T.plusSeconds(60))));
        assertThat(rig.run().published()).isEqualTo(1);
        assertThat(rig.values("SELECT _id FROM orders_latest ORDER BY _id")).containsExactly("y", "z");
    }

    @Test
    void changedMeaningIsRefusedAndAReloadKeepsABackup() {
        rig.settings = "cursor: at";
        rig.lines(line("a", 0, "'n':1,'note':'x'"));
        rig.run();
        rig.settings = "cursor: n\nfields: {exclude: [note]}";
        rig.destination = "mode: merge";
        assertThat(rig.refusal()).contains("the cursor was at and is now n", "mode", "would leave it", "--reload");

        rig.run(RunOptions.DEFAULT.withReload(true).withConfirmed(true));
        assertThat(rig.types()).containsOnlyKeys("id", "at", "n");
        assertThat(rig.values("SELECT _cursor FROM orders")).containsExactly(1L);
        List<String> others = rig.tables().stream()
                .filter(name -> name.startsWith("orders_") && !name.equals("orders_latest"))
                .toList();
        assertThat(others).singleElement().asString().startsWith("orders_backup_");
        assertThat(rig.values("SELECT _cursor FROM " + others.get(0))).containsExactly(T);
        assertThat(rig.describe(others.get(0)).orElseThrow().columns())
                .noneMatch(column -> column.name().equals("note"));
        assertThat(rig.run().published()).isZero();
    }

    @Test
    void aReloadThatWasGivenUpIsNotFinishedByAnOrdinaryRun() {
        rig.lines("{'id':1,'n':1}");
        rig.run();
        rig.lines("{'id':1,'n':2}");
        rig.run(RunOptions.DEFAULT.withReload(true).withStageOnly(true));
        assertThat(rig.run().resumed()).isFalse();
        assertThat(rig.values("SELECT n FROM orders ORDER BY n")).containsExactly(1L, 2L);
    }

    @Test
    void aKeyThatIsTheIdFollowsAnEditBySomeoneWithASlowClock() {
        rig.firestore("orders");
        rig.settings = "cursor: at\nkey: number";
        rig.set("orders/o1", Map.of("number", "o1", "n", 1, "at", stamp(T)));
        rig.run();
        rig.set("orders/o1", Map.of("number", "o1", "n", 2, "at", stamp(T.minusSeconds(60))));
        rig.run();
        assertThat(rig.values("SELECT n FROM orders_latest")).containsExactly(2L);
    }

    @Test
    void aDocumentTakesOverItsKeyFromOneThatWasWrittenInTheSameCommit() {
        Firestore client = rig.firestore("orders");
        rig.settings = "key: number";
        LocalFirestore.write(client, Map.of("orders/x", Map.of("number", 1), "orders/y", Map.of("number", 1)));
        rig.run();
        Futures.getUnchecked(client.document("orders/y").delete());
        rig.run();
        assertThat(rig.values("SELECT _id FROM orders ORDER BY _read_at")).containsExactly("y", "x");
    }

    @Test
    void afterRunsOncePerPublishAndItsFailureLosesNoRow() {
        rig.lines("{'id':1}");
        rig.settings = "after: INSERT INTO counts SELECT COUNT(*) FROM orders";
        assertThat(rig.refusal()).contains("The rows were published", "counts");
        rig.execute("CREATE TABLE counts (n INT64)");
        rig.lines("{'id':1}", "{'id':2}");
        assertThat(rig.run().published()).isEqualTo(1);
        assertThat(rig.values("SELECT n FROM counts")).containsExactly(2L);
    }

    @Test
    void somebodyElsesViewIsLeftAlone() {
        rig.inWarehouse(warehouse -> {
            warehouse.defineView(warehouse.target().sibling("orders_latest"), "SELECT 42 AS answer", "Theirs.");
            return warehouse;
        });
        rig.lines("{'id':1}");
        assertThat(rig.run().warnings()).anyMatch(warning -> warning.contains("orders_latest is not Tidemark's"));
        assertThat(rig.values("SELECT answer FROM orders_latest")).containsExactly(42L);
        rig.table = "orders_latest";
        assertThat(rig.refusal(RunOptions.DEFAULT.withReload(true))).contains("is a view");
    }
}
