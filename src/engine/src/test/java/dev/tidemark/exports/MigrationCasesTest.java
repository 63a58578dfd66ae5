package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.firestore.Firestore;
import com.google.cloud.firestore.GeoPoint;
import dev.tidemark.api.Migration;
import dev.tidemark.api.Migration.Kind;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Verdict;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.follow.Change;
import dev.tidemark.internal.follow.StartOverException;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.wiring.Engine;
import dev.tidemark.testkit.google.GoogleServer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a migration decides, which is the same in both warehouses, and what only BigQuery asks of it. */
class MigrationCasesTest {
    private static final String KEY = "hashKey: '${env:HASH_KEY}'";

    @TempDir
    Path folder;

    private Rig rig;

    @BeforeEach
    void open() {
        rig = new Rig(Rig.Into.DUCKDB, folder);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aRunThatReadUnderTheOldSettingsLoses() {
        rig.lines("{'id':'a','ssn':'secret-1'}");
        rig.run();
        rig.lines("{'id':'a','ssn':'secret-1'}", "{'id':'b','ssn':'secret-2'}");

        RunSummary late = rig.attempt(Rig.Tap.before("transact", () -> {
            rig.settings = "fields: {exclude: [ssn]}";
            Engine other = rig.engine("another-home", Rig.Tap.NONE);
            other.migrate(other.previewMigration(), event -> {});
        }));

        assertThat(late.status()).isEqualTo(RunSummary.Status.SUPERSEDED);
        assertThat(rig.run().published()).isEqualTo(1);
        assertThat(Stored.everything(rig)).doesNotContain("secret");
    }

    @Test
    void aMigrationThatWasOvertakenSwapsNothingIn() {
        rig.lines("{'id':'a','n':1}");
        rig.run();
        rig.settings = "fields: {rename: {n: m}}";
        Migration preview = rig.tidemark().previewMigration();
        Engine slow = rig.engine("another-home", Rig.Tap.before("replace", () -> {
            Stored.migrate(rig);
            rig.lines("{'id':'a','n':1}", "{'id':'b','n':2}");
            rig.run();
        }));

        assertThatThrownBy(() -> slow.migrate(preview, event -> {})).hasMessageContaining("Something else changed");
        assertThat(rig.values("SELECT m FROM orders_latest ORDER BY 1")).containsExactly(1L, 2L);
    }

    @Test
    void nothingIsRemovedThatWasNotConfirmed() {
        rig.lines("{'id':'a','n':1,'ssn':'kept'}");
        rig.run();
        rig.settings = "fields: {rename: {n: m}}";
        Migration preview = rig.tidemark().previewMigration();
        rig.settings = "fields: {rename: {n: m}, exclude: [ssn]}";

        assertThatThrownBy(() -> rig.tidemark().migrate(preview, event -> {}))
                .hasMessageContaining("Remove ssn from 1 row");
        rig.settings = "";
        assertThat(rig.run().published()).isZero();
        assertThat(rig.values("SELECT ssn FROM orders")).containsExactly("kept");
    }

    @Test
    void aMisspeltRuleIsCorrectedWithoutAReload() {
        rig.settings = "fields: {exclude: [snn]}";
        rig.lines("{'id':'a','ssn':'secret'}");
        rig.run();
        rig.settings = "fields: {exclude: [ssn]}";

        assertThat(Stored.migrate(rig).steps())
                .extracting(Migration.Step::kind)
                .containsExactly(Kind.EXCLUDE, Kind.UNMASK, Kind.CARRY_VERSIONS);
        assertThat(rig.types()).containsOnlyKeys("id");
        assertThat(rig.run().published()).isZero();
    }

    @Test
    void maskingAFieldThatIsAlwaysNullRepeatsNoRow() {
        rig.lines("{'id':'a','ssn':null}");
        rig.run();
        rig.settings = "fields: {exclude: [ssn]}";

        assertThat(rig.refusal()).contains("use the command migrate");
        Stored.migrate(rig);
        assertThat(rig.run().published()).isZero();
    }

    @Test
    void jsonBecomesARecordAndAWaitingFieldGetsItsColumn() {
        rig.settings = "fields: {new: extra, types: {who: JSON}}";
        rig.lines("{'id':'a','who':{'n':1,'at':'2025-01-02'}}");
        rig.run();
        rig.lines("{'id':'a','who':{'n':2},'late':5,'later':6}");
        rig.run();
        rig.settings = "fields: {new: extra, types: {who: RECORD, late: FLOAT64}}";

        Stored.migrate(rig);

        assertThat(rig.rows("SELECT who.n, who.at, late, _extra FROM orders ORDER BY _read_at"))
                .containsExactly(
                        Arrays.asList(1L, "2025-01-02", null, null), Arrays.asList(2L, null, 5.0, "{\"later\":6}"));
        assertThat(rig.run().published()).isZero();
    }

    @Test
    void aNarrowerIncludeRemovesTheRest() {
        rig.lines("{'id':'a','who':{'n':1,'mail':'secret-1'},'ssn':'secret-2'}");
        rig.run();
        rig.settings = "fields: {include: [id, who.n]}";

        Stored.migrate(rig);

        assertThat(rig.types()).containsOnlyKeys("id", "who", "who.n");
        assertThat(Stored.everything(rig)).doesNotContain("secret");
        assertThat(rig.run().published()).isZero();
    }

    @Test
    void hashedNamesStayTheKeysOfTheirDocuments() {
        rig.firestore("users/{uid}/orders");
        rig.set("users/secret-1/orders/secret-2", Map.of("n", 1));
        rig.run();
        rig.settings = "fields: {hash: [_id, uid], " + KEY + "}";

        Stored.migrate(rig);

        assertThat(Stored.everything(rig)).doesNotContain("secret");
        assertThat(rig.tidemark().verify().consistent()).isTrue();
        assertThat(rig.run().verdict().outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(rig.rows("SELECT _id, uid FROM orders"))
                .containsExactly(List.of(Stored.hash("secret-2"), Stored.hash("secret-1")));
    }

    @Test
    void anAdoptedTableKeepsTheOtherToolsRowsAndColumns() {
        rig.create(Column.of("id", ColumnType.STRING), Column.of("mail", ColumnType.STRING));
        rig.execute("ALTER TABLE orders ADD COLUMN score FLOAT; INSERT INTO orders VALUES ('old', 'secret-1', 1.5)");
        rig.lines("{'id':'new','mail':'secret-2'}");
        rig.run();
        rig.settings = "fields: {rename: {id: ref}, hash: [mail], " + KEY + "}";

        Stored.migrate(rig);

        assertThat(rig.rows("SELECT ref, mail, score FROM orders_latest ORDER BY 1"))
                .containsExactly(
                        Arrays.asList("new", Stored.hash("secret-2"), null),
                        Arrays.asList("old", Stored.hash("secret-1"), 1.5));
        assertThat(rig.run().published()).isZero();
    }

    @Test
    void whereOnlyAReloadHelpsTheRefusalCountsTheRowsThatWouldLeave() {
        rig.lines("{'id':'a','n':1}", "{'id':'b','n':2}", "{'id':'c','n':3}");
        rig.run();
        rig.lines("{'id':'a','n':4}", "{'id':'b','n':2}");
        rig.run();
        rig.source = "{type: file, path: data.jsonl}\nkey: n";

        assertThatThrownBy(() -> rig.tidemark().previewMigration())
                .isInstanceOfSatisfying(
                        TidemarkException.class,
                        e -> assertThat(e.remedy()).contains("Of the table's 5 rows, 3 would leave it"));
    }

    @Test
    void bigQueryKeepsPartitionsAndClustersAndRefusesAStreamedTable() {
        rig = new Rig(Rig.Into.BIGQUERY, folder);
        rig.destination = "cluster: [shop]";
        rig.lines("{'id':'a','shop':'s'}");
        rig.run();
        rig.settings = "fields: {rename: {shop: store}}";

        assertThat(Stored.migrate(rig).cost().bytesBilled()).isPositive();
        assertThat(rig.describe("orders").orElseThrow().layoutColumns()).containsExactly("_inserted_at", "store");

        GoogleServer.shared().markStreamed(rig.dataset, "orders");
        rig.settings = "fields: {rename: {shop: outlet}}";
        assertThatThrownBy(() -> Stored.migrate(rig)).hasMessageContaining("is being streamed into");
        assertThat(rig.values("SELECT store FROM orders")).containsExactly("s");
    }

    @Test
    void aFollowerWaitsAndCannotGoOnWithTheOldSettings() {
        Firestore firestore = rig.firestore("users");
        rig.set("users/a", Map.of("ssn", "secret-1", "n", 1));
        rig.run();
        HandFollower old = new HandFollower(rig, firestore);
        Change heard = old.set("users/b", Map.of("ssn", "secret-2", "n", 2));
        rig.settings = "fields: {exclude: [ssn]}";
        Migration preview = rig.tidemark().previewMigration();

        rig.engine(
                        "home",
                        Rig.Tap.before(
                                "createLike",
                                () -> assertThatThrownBy(() -> old.flush(heard))
                                        .isInstanceOfSatisfying(
                                                TidemarkException.class,
                                                e -> assertThat(e.kind())
                                                        .isEqualTo(TidemarkException.Kind.UNAVAILABLE))))
                .migrate(preview, event -> {});

        assertThatThrownBy(() -> old.flush(heard)).isInstanceOf(StartOverException.class);
        assertThat(new HandFollower(rig, firestore).flush(heard)).isEqualTo(1);
        assertThat(Stored.everything(rig)).doesNotContain("secret");
    }

    @Test
    void aFollowerCannotBringBackWhatWasErased() {
        Firestore firestore = rig.firestore("users");
        rig.set("users/a", Map.of("n", 1));
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        Change heard = follower.set("users/b", Map.of("n", 2));
        follower.delete("users/b");

        rig.tidemark().erase(List.of("users/b"));

        assertThatThrownBy(() -> follower.flush(heard)).isInstanceOf(StartOverException.class);
        assertThat(rig.values("SELECT _key FROM orders")).containsExactly("users/a");
    }

    @Test
    void aRuleForOneCoordinateMasksAPointInJsonWhole() {
        rig.firestore("users");
        rig.settings = "fields: {types: {trip: JSON}}";
        rig.set("users/a", Map.of("trip", Map.of("to", new GeoPoint(10.5, 120.5), "n", 1)));
        rig.run();
        rig.settings = "fields: {types: {trip: JSON}, exclude: [trip.to.lat]}";

        Stored.migrate(rig);

        assertThat(rig.trees("SELECT trip FROM orders")).containsExactly(Rig.tree("{'to':null,'n':1}"));
    }

    @Test
    void aRunDoesNotTakeOnAMaskOnceAFollowerHasStoredItsFirstValue() {
        Firestore firestore = rig.firestore("users");
        rig.set("users/a", Map.of("n", 1));
        rig.run();
        HandFollower old = new HandFollower(rig, firestore);
        rig.settings = "fields: {exclude: [ssn]}";

        RunSummary run =
                rig.attempt(Rig.Tap.before("prepare", () -> old.flush(old.set("users/b", Map.of("ssn", "1")))));

        assertThat(run.failure().problem()).contains("Remove ssn from 1 row");
    }
}
