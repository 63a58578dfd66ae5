package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Artifact;
import dev.tidemark.api.Artifact.Kind;
import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RemoveTest extends OnBothWarehouses {
    @Test
    void removesAllThatItMadeAndNothingOfANeighbour() {
        rig.settings = "deleted: {field: n, equals: 0}\nviews: {flat: true}";
        rig.lines("{'id':'a','n':1}", "{'id':'b','n':0}");
        rig.table = "orders_old";
        rig.run();
        rig.execute("CREATE TABLE orders_backup_mine AS SELECT 1 AS mine");
        List<String> others = rig.tables();
        rig.table = "orders";
        rig.run();
        rig.run(RunOptions.DEFAULT.withReload(true));
        rig.lines("{'id':'a','n':22}");
        rig.run(RunOptions.DEFAULT.withStageOnly(true));
        rig.settings = "";

        List<Artifact> found = rig.tidemark().artifacts();

        assertThat(found)
                .extracting(Artifact::kind)
                .containsExactly(Kind.TABLE, Kind.VIEW, Kind.VIEW, Kind.BACKUP, Kind.STATE, Kind.STATE, Kind.STAGED);
        assertThat(found.get(0).count()).isEqualTo(2);
        assertThat(rig.tidemark().remove(found)).isEqualTo(found);
        assertThat(rig.tables()).containsExactlyInAnyOrderElementsOf(others);
        assertThat(rig.staged()).isEmpty();
        assertThat(rig.tidemark().artifacts()).isEmpty();
        assertThat(rig.run().published()).isEqualTo(1);
    }

    @Test
    void removesOnlyWhatWasChosenAlsoWhenTheStateIsDamaged() {
        rig.firestore("orders");
        rig.destination = "layout: firebase";
        rig.set("orders/a", Map.of("n", 1));
        rig.run();
        rig.execute("DELETE FROM _tidemark_orders WHERE TRUE");
        List<Artifact> found = rig.tidemark().artifacts();
        assertThat(found).allMatch(Artifact::removable);

        rig.tidemark()
                .remove(found.stream()
                        .filter(artifact -> artifact.kind() == Kind.STATE)
                        .toList());

        assertThat(rig.tables()).containsExactlyInAnyOrder("orders", "orders_latest");
        assertThat(rig.run().published()).isZero();
    }

    @Test
    void neverDropsATableThatItAdoptedNorItsBackup() {
        rig.create(Column.of("_id", ColumnType.STRING), Column.of("id", ColumnType.STRING));
        rig.execute("INSERT INTO orders VALUES ('old', 'old')");
        rig.lines("{'id':'a','n':1}");
        rig.run();
        Artifact table = rig.tidemark().artifacts().get(0);
        assertThat(table.removable()).isFalse();

        assertThat(rig.tidemark().remove(List.of(new Artifact(table.kind(), table.name(), table.count(), true))))
                .isEmpty();

        rig.run(RunOptions.DEFAULT.withReload(true));
        rig.tidemark().remove(rig.tidemark().artifacts());
        assertThat(rig.tables()).singleElement().asString().startsWith("orders_backup_");
    }

    @Test
    void findsNothingBeforeTheFirstRun() {
        assertThat(rig.tidemark().artifacts()).isEmpty();
        assertThat(folder.resolve("shop.duckdb")).doesNotExist();
    }
}
