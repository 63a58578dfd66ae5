package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.firestore.Firestore;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RetainTest extends OnBothWarehouses {
    private final List<String> calls = new ArrayList<>();

    @Test
    void aVersionGoesWhenItHasBeenSupersededForThePeriod() {
        rig.settings = "retain: {history: 90d}";
        rig.lines("{'id':'a','n':1}", "{'id':'b','n':10}", "{'id':'c','n':20}");
        runOnDay(-300);
        rig.lines("{'id':'a','n':2}", "{'id':'b','n':10}");
        runOnDay(-200);
        assertThat(rig.count("orders")).isEqualTo(5);
        rig.lines("{'id':'a','n':3}", "{'id':'b','n':10}");

        assertThat(runOnDay(-50).warnings()).isEmpty();

        assertThat(rig.rows("SELECT _key, n FROM orders ORDER BY 1, 2"))
                .containsExactly(row("a", 2L), row("a", 3L), row("b", 10L), row("c", null));
        assertThat(runOnDay(41).verdict().outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(rig.values("SELECT n FROM orders WHERE n > 0 ORDER BY 1")).containsExactly(3L, 10L);
        assertThat(rig.tidemark().verify().consistent()).isTrue();
    }

    @Test
    void aDeletedDocumentLosesItsValuesAndIsNotCopiedAgain() {
        rig.settings = "deleted: {field: off, equals: true}\nretain: {deleted: 30d}";
        String back = "{'id':'back','v':'b1'}";
        String[] stay = {"{'id':'x','v':'x'}", "{'id':'y','v':'y'}"};
        String soft = "{'id':'soft','v':'secret','off':true}";
        rig.lines(
                stay[0],
                stay[1],
                back,
                "{'id':'hard','v':'secret'}",
                "{'id':'soft','v':'secret'}",
                "{'id':'late','v':'l'}");
        runOnDay(-100);
        rig.lines(stay[0], stay[1], soft, "{'id':'late','v':'l'}");
        runOnDay(-40);
        rig.lines(stay[0], stay[1], soft, back);
        runOnDay(-20);
        assertThat(rig.count("orders WHERE v = 'secret'")).isEqualTo(3);

        assertThat(runOnDay(-5).warnings()).isEmpty();

        assertThat(rig.rows("SELECT _key, v, _deleted FROM orders WHERE _key NOT IN ('x', 'y') ORDER BY 1, _read_at"))
                .containsExactly(
                        row("back", "b1", false),
                        row("back", null, true),
                        row("back", "b1", false),
                        row("late", "l", false),
                        row("late", null, true),
                        row("soft", null, true));
        rig.lines(soft, back, stay[0], stay[1], "");
        RunSummary again = runOnDay(-1);
        assertThat(again.published()).isZero();
        assertThat(again.verdict().outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(calls).noneMatch(call -> call.contains("_tidemark_expired"));
        assertThat(rig.tidemark().verify().consistent()).isTrue();

        rig.lines("{'id':'soft','v':'restored'}", back, stay[0], stay[1]);
        rig.run();
        assertThat(rig.values("SELECT v FROM orders_latest WHERE _key = 'soft'"))
                .containsExactly("restored");
    }

    @Test
    void aQuietRunIsFreeUnlessPruningIsDueAlsoJustAfterIt() {
        rig.firestore("orders");
        rig.settings = "cursor: at\nretain: {history: 90d, deleted: 30d}";
        rig.set("orders/a", Map.of("at", stamp(T)));
        rig.run();
        rig.set("orders/a", Map.of("at", stamp(T.plusSeconds(1))));
        rig.run();

        runOnDay(2);
        assertThat(calls).isEmpty();
        runOnDay(4);
        assertThat(calls).isNotEmpty().noneMatch(call -> call.contains("DELETE"));
        runOnDay(91);
        assertThat(rig.count("orders")).isEqualTo(1);

        assertThat(runOnDay(92).verdict().outcome()).isEqualTo(Verdict.Outcome.MATCHES);
        assertThat(calls).isEmpty();
    }

    @Test
    void newSettingsApplyAtOnceAndToBackups() {
        rig.lines("{'id':'a','v':'old'}", "{'id':'b','v':'secret'}", "{'id':'c','v':'c'}");
        runOnDay(-100);
        rig.lines("{'id':'a','v':'new'}", "{'id':'b','v':'secret'}", "{'id':'c','v':'c'}");
        runOnDay(-95);
        Rig.succeeded(rig.engine("home", onDay(-94)).run(RunOptions.DEFAULT.withReload(true), event -> {}));
        rig.settings = "retain: {history: 900d}";
        rig.lines("{'id':'a','v':'new'}", "{'id':'c','v':'c'}");
        runOnDay(-40);
        rig.settings = "retain: {history: 90d, deleted: 30d}";

        assertThat(rig.run().warnings()).isEmpty();

        assertThat(rig.values("SELECT v FROM " + backup() + " ORDER BY 1")).containsExactly("c", "new");
        assertThat(rig.values("SELECT v FROM orders ORDER BY 1")).containsExactly("c", "new");
    }

    @Test
    void aBackupInTypedColumnsIsPrunedBesideAChangelog() {
        assertPrunedAfterAReload("", "layout: firebase");
    }

    @Test
    void aBackupThatIsAChangelogIsPrunedBesideTypedColumns() {
        assertPrunedAfterAReload("layout: firebase", "");
    }

    @Test
    void aBackupUnderAnotherKeyKeepsTheDocumentThatOnlySharesADeletedOnesKey() {
        rig.lines("{'id':1,'n':2}", "{'id':2,'n':1}", "{'id':3,'n':3}");
        runOnDay(-100);
        rig.source = rig.source.replace("key: id", "key: n");
        Rig.succeeded(rig.engine("home", onDay(-94)).run(RunOptions.DEFAULT.withReload(true), event -> {}));
        rig.settings = "retain: {deleted: 30d}";
        rig.lines("{'id':2,'n':1}", "{'id':3,'n':3}");
        runOnDay(-40);

        rig.run();

        assertThat(rig.count("orders")).isEqualTo(2);
        assertThat(rig.values("SELECT id FROM " + backup())).contains(2L);
    }

    @Test
    void adoptedRowsExpireByTheirCursorAndNeverInPlaceOfTheNewest() {
        rig.create(
                Column.of("id", ColumnType.STRING),
                Column.of("at", ColumnType.TIMESTAMP),
                Column.of("v", ColumnType.STRING));
        String old = dialect().time(T.minusSeconds(60), ColumnType.TIMESTAMP);
        String at = dialect().time(T, ColumnType.TIMESTAMP);
        rig.execute("INSERT INTO orders VALUES ('a', " + old + ", 'old'), ('a', " + at
                + ", 'a'), ('b', NULL, 'undated'), ('c', " + old + ", 'old'), ('c', " + at + ", 'off'), (NULL, " + old
                + ", 'keyless')");
        rig.settings = "cursor: at\ndeleted: {field: v, equals: 'off'}\nretain: {history: 90d, deleted: 30d}";
        rig.lines(line("a", 0, "'v':'a'"), line("b", 1, "'v':'b'"), line("c", 0, "'v':'off'"));
        rig.run();
        assertThat(rig.values("SELECT v FROM orders ORDER BY 1 NULLS LAST"))
                .containsExactly("a", "b", "keyless", "undated", null);

        runOnDay(100);

        assertThat(rig.values("SELECT v FROM orders ORDER BY 1 NULLS LAST")).containsExactly("a", "b", "keyless", null);
        assertThat(rig.values("SELECT v FROM orders_latest ORDER BY 1")).containsExactly("a", "b", "keyless");
        assertThat(rig.tidemark().verify().consistent()).isTrue();
    }

    @Test
    void aChangelogLosesOldDataToo() {
        Firestore firestore = rig.firestore("orders");
        rig.destination = "layout: firebase";
        rig.settings = "retain: {history: 90d, deleted: 30d}";
        rig.set("orders/a", Map.of("v", "old"));
        rig.set("orders/b", Map.of("v", "secret"));
        rig.run();
        HandFollower follower = new HandFollower(rig, firestore);
        follower.flush(follower.set("orders/a", Map.of("v", "new")), follower.delete("orders/b"));

        runOnDay(31);
        assertThat(rig.values("SELECT document_id FROM orders")).containsExactly("a", "a");
        assertThat(runOnDay(91).verdict().outcome()).isEqualTo(Verdict.Outcome.MATCHES);

        assertThat(rig.rows("SELECT data, old_data FROM orders")).containsExactly(row(Rig.json("{'v':'new'}"), null));
        assertThat(follower.flush(follower.set("orders/a", Map.of("v", "newer"))))
                .isEqualTo(1);
    }

    @Test
    void aPruningThatFailsIsAWarningAndIsNotTriedInEveryRun() {
        rig.settings = "retain: {history: 1d}";
        rig.lines("{'id':'a','n':1}");
        runOnDay(-9);
        rig.lines("{'id':'a','n':22}");
        runOnDay(-8);
        Rig.Tap refusing = (method, arguments, call) -> {
            if (method.equals("transact") && arguments[1].toString().contains("_tidemark_expired")) {
                throw CommonCode.PERMISSION_DENIED.needsFix("No.", "Ask.");
            }
            return call.get();
        };

        assertThat(rig.run(refusing).warningDetails()).extracting(Warning::code).containsExactly("not_pruned");

        assertThat(rig.run(refusing).warnings()).isEmpty();
        runOnDay(1);
        assertThat(rig.values("SELECT n FROM orders")).containsExactly(22L);
    }

    @Test
    void periodsThatCouldBeMeantOtherwiseAreRefused() {
        rig.settings = "retain: {history: 6m}";
        assertThatThrownBy(rig::tidemark).hasMessageContaining("minutes or months");
        rig.settings = "retain: {history: 0d}";
        assertThatThrownBy(rig::tidemark).hasMessageContaining("nothing is kept, or everything");
        rig.settings = "retain: {deleted: 30d}";
        rig.destination = "mode: merge";
        assertThatThrownBy(rig::tidemark).hasMessageContaining("is for mode append");
    }

    private void assertPrunedAfterAReload(String before, String after) {
        Firestore firestore = rig.firestore("orders");
        rig.destination = before;
        rig.set("orders/a", Map.of("v", "secret-1"));
        rig.set("orders/b", Map.of("v", "secret-2"));
        rig.set("orders/c", Map.of("v", "c"));
        rig.run();
        rig.set("orders/a", Map.of("v", "new"));
        rig.run();
        rig.destination = after;
        rig.run(RunOptions.DEFAULT.withReload(true));
        Futures.getUnchecked(firestore.document("orders/b").delete());
        rig.run();
        rig.settings = "retain: {history: 90d, deleted: 30d}";

        assertThat(runOnDay(100).warnings()).isEmpty();

        assertThat(rig.count(backup())).isEqualTo(2);
        assertThat(Stored.everything(rig)).doesNotContain("secret");
    }

    private String backup() {
        return rig.tables().stream()
                .filter(name -> name.contains("_backup_"))
                .findFirst()
                .orElseThrow();
    }

    /** Leaves the SQL that it ran in {@link #calls}. */
    private RunSummary runOnDay(int day) {
        calls.clear();
        return rig.run(onDay(day));
    }

    private Rig.Tap onDay(int day) {
        return (method, arguments, call) -> {
            if (List.of("query", "execute", "transact").contains(method)) {
                calls.add(List.of(arguments).toString());
            }
            Object result = call.get();
            return method.equals("now") ? ((Instant) result).plus(Duration.ofDays(day)) : result;
        };
    }
}
