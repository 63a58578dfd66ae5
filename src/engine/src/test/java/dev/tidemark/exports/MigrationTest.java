package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Migration;
import dev.tidemark.api.Migration.Kind;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.testkit.google.GoogleServer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Changed field settings reach the rows that are there. */
class MigrationTest extends OnBothWarehouses {
    private static final String KEY = "hashKey: '${env:HASH_KEY}'";

    @Test
    void columnsAreRenamedAndRetypedAndTakeInWhatWaits() {
        rig.lines("{'id':'a','n':1,'tag':'x','who':{'mail':'m'},'items':[{'q':1},{'q':2}],'code':'7','bag':{'z':1}}");
        rig.run();
        rig.lines(
                "{'id':'a','n':2,'tag':['y','z'],'items':[{'q':3},{'q':'4'}],'code':'n/a','bag':[1]}",
                "{'id':'b','n':3,'tag':'w','who':7}");
        rig.run();
        rig.settings =
                "fields: {rename: {n: amount, who.mail: email}, types: {tag: REPEATED STRING, items.q: INT64, code: INT64, bag: JSON}}";

        assertThat(rig.refusal())
                .contains(
                        "Rename the column n to amount.",
                        "Change code from STRING to INT64",
                        "use the command migrate");
        Migration done = Stored.migrate(rig);

        assertThat(done.removesValues()).isFalse();
        assertThat(done.steps()).extracting(Migration.Step::kind).contains(Kind.RENAME, Kind.RETYPE, Kind.TAKE_IN);
        String order = " FROM orders ORDER BY _key, _read_at";
        assertThat(rig.rows("SELECT amount, tag, who.email, items, code, bag" + order))
                .containsExactly(
                        row(1L, List.of("x"), "m", List.of(Map.of("q", 1L), Map.of("q", 2L)), 7L, "{\"z\":1}"),
                        row(2L, List.of("y", "z"), null, List.of(Map.of("q", 3L), Map.of("q", 4L)), null, "[1]"),
                        row(3L, List.of("w"), null, List.of(), null, null));
        assertThat(rig.trees("SELECT _extra" + order))
                .containsExactly(Rig.tree("null"), Rig.tree("{'code':'n/a'}"), Rig.tree("{'who':7}"));
        assertThat(rig.values("SELECT amount FROM orders_latest ORDER BY 1")).containsExactly(2L, 3L);
        assertThat(rig.tidemark().previewMigration().steps()).isEmpty();
        assertThat(rig.run().published()).isZero();
        assertThat(rig.tables()).containsExactlyInAnyOrder("orders", "orders_latest", "_tidemark_orders");
    }

    @Test
    void aNewMaskLeavesNoClearValueAndRepeatsNoRow() {
        rig.settings = "fields: {types: {notes: JSON}}";
        rig.lines(
                "{'id':'secret-a','mail':'secret-1','ssn':'secret-2','notes':{'pin':'secret-3','ok':1},'kids':[{'ssn':'secret-4','age':3}]}");
        rig.run();
        rig.run(RunOptions.DEFAULT.withReload(true));
        rig.lines(
                "{'id':'secret-a','mail':'secret-5','ssn':{'odd':'secret-6'},'kids':[{'ssn':['secret-7'],'age':4}]}",
                "{'id':'secret-b','mail':['secret-8']}");
        rig.run();
        rig.run(RunOptions.DEFAULT.withStageOnly(true));
        rig.settings =
                "fields: {types: {notes: JSON}, exclude: [ssn, notes.pin, kids.ssn], hash: [mail, id], " + KEY + "}";

        Migration preview = rig.tidemark().previewMigration();
        assertThat(preview.steps())
                .filteredOn(step -> step.field().equals("mail"))
                .extracting(Migration.Step::rows)
                .containsExactly(3L, 1L);
        assertThat(Stored.everything(rig)).contains("secret-1");
        rig.tidemark().migrate(preview, event -> {});

        assertThat(Stored.everything(rig)).doesNotContain("secret");
        assertThat(rig.rows("SELECT _key, _id, mail FROM " + Stored.backups(rig).get(0)))
                .containsExactly(row(Stored.hash("secret-a"), Stored.hash("secret-a"), Stored.hash("secret-1")));
        assertThat(rig.rows("SELECT mail, kids, notes FROM orders WHERE id = '" + Stored.hash("secret-a")
                        + "' ORDER BY _read_at"))
                .containsExactly(
                        row(Stored.hash("secret-1"), List.of(Map.of("age", 3L)), "{\"ok\":1}"),
                        row(Stored.hash("secret-5"), List.of(Map.of("age", 4L)), null));
        assertThat(rig.tidemark().previewMigration().steps()).isEmpty();
        assertThat(rig.tidemark().verify().consistent()).isTrue();
        assertThat(rig.run().published()).isZero();
        assertThat(rig.count("orders")).isEqualTo(3);
        if (into == Rig.Into.BIGQUERY) {
            assertThat(GoogleServer.shared().jobs().toString()).doesNotContain(Rig.HASH_KEY);
        }
    }

    @Test
    void aReloadMasksItsBackupAndHashesNothingTwice() {
        rig.settings = "fields: {hash: [phone], " + KEY + "}";
        rig.lines("{'id':'a','phone':'1','who':{'e-mail':'secret-1','n':1}}");
        rig.run();
        rig.settings = "fields: {hash: [phone, who.e-mail], " + KEY + "}";
        RunOptions reload = RunOptions.DEFAULT.withReload(true);

        assertThat(rig.tidemark().preview(reload).warnings())
                .anyMatch(warning -> warning.contains("Hash who.e-mail in 1 row"));
        RunSummary refused = rig.engine("home", (method, arguments, call) -> {
                    assertThat(method).isNotIn("survey", "split", "read").isNotIn(Rig.WRITES);
                    return call.get();
                })
                .run(reload, event -> {});
        assertThat(refused.failure().code()).isEqualTo("not_confirmed");
        assertThat(refused.failure().remedies()).containsExactly(Remedy.CONFIRM);
        assertThat(rig.refusal(reload.withStageOnly(true))).contains("Hash who.e-mail in 1 row", "--reload --yes");
        assertThat(Stored.backups(rig)).isEmpty();
        rig.run(reload.withConfirmed(true));

        assertThat(Stored.everything(rig)).doesNotContain("secret");
        assertThat(rig.rows("SELECT phone, who.e_mail, who.n FROM "
                        + Stored.backups(rig).get(0)))
                .containsExactly(row(Stored.hash("1"), Stored.hash("secret-1"), 1L));
        assertThat(rig.run().published()).isZero();
    }

    @Test
    void aReloadThatWasConfirmedIsResumedWithoutAnotherConfirmation() {
        rig.lines("{'id':'a','ssn':'secret'}");
        rig.run();
        rig.settings = "fields: {exclude: [ssn]}";
        RunOptions reload = RunOptions.DEFAULT.withReload(true);
        rig.run(reload.withConfirmed(true).withStageOnly(true));

        assertThat(rig.run(reload).resumed()).isTrue();

        assertThat(Stored.everything(rig)).doesNotContain("secret");
    }

    @Test
    void aReloadThatHadNothingToConfirmLeavesValuesThatCameLater() {
        rig.lines("{'id':'a','n':1}");
        rig.run();
        rig.settings = "fields: {exclude: [ssn]}";
        RunOptions reload = RunOptions.DEFAULT.withReload(true);
        rig.run(reload.withStageOnly(true));
        rig.execute("UPDATE orders SET _extra = JSON '{\"ssn\":\"secret\"}' WHERE TRUE");

        assertThat(rig.refusal(reload)).contains("built anew", "not confirmed", "migrate");

        assertThat(Stored.everything(rig)).contains("secret");
        Stored.migrate(rig);
        assertThat(Stored.everything(rig)).doesNotContain("secret");
    }

    @Test
    void aMaskOnAFieldThatNeverExistedNeedsNoCommand() {
        rig.lines("{'id':'a','n':1}");
        rig.run();
        rig.lines("{'id':'a','n':1}", "{'id':'b','n':'lessness'}");
        rig.run();
        rig.settings = "fields: {exclude: [ssn]}";
        rig.lines("{'id':'a','n':1}", "{'id':'b','n':'lessness'}", "{'id':'c','ssn':'secret'}");

        assertThat(rig.run().published()).isEqualTo(1);
        assertThat(Stored.everything(rig)).doesNotContain("secret");

        rig.settings = "";
        assertThat(rig.refusal())
                .contains("no longer covers ssn", "Of the table's 3 rows, 0 would leave it", "run --reload");
    }

    @Test
    void theFirebaseLayoutIsMaskedInDataAndOldData() {
        rig.firestore("users");
        rig.destination = "layout: firebase";
        rig.set("users/a", Map.of("mail", "secret-1", "ssn", "secret-2", "at", stamp(T)));
        rig.run();
        rig.set("users/a", Map.of("mail", "secret-3", "at", stamp(T)));
        rig.run();
        rig.settings = "fields: {exclude: [ssn], hash: [mail], " + KEY + "}";

        Stored.migrate(rig);

        assertThat(Stored.everything(rig)).doesNotContain("secret");
        String at = "'at':{'_seconds':" + T.getEpochSecond() + ",'_nanoseconds':0}";
        assertThat(rig.trees("SELECT old_data FROM orders WHERE old_data IS NOT NULL"))
                .containsExactly(Rig.tree("{'mail':'" + Stored.hash("secret-1") + "'," + at + "}"));
        assertThat(rig.run().published()).isZero();
    }

    @Test
    void aKillAtAnyStepLosesNothing() {
        List<String> methods = into == Rig.Into.DUCKDB
                ? List.of(
                        "transact 1",
                        "execute 1",
                        "load 1",
                        "transact 2",
                        "transact 3",
                        "replace 1",
                        "defineView 1",
                        "transact 4")
                : List.of("transact 3");
        for (String step : methods) {
            rig.table = "at_" + step.replace(' ', '_');
            rig.settings = "";
            rig.lines("{'id':'a','mail':'secret-1'}", "{'id':'b','mail':'secret-2'}");
            rig.run();
            rig.settings = "fields: {rename: {mail: email}, hash: [mail], " + KEY + "}";
            Migration preview = rig.tidemark().previewMigration();
            AtomicInteger calls = new AtomicInteger();
            Rig.Tap kill = Crash.after(
                    method -> step.startsWith(method + " ") && step.endsWith(" " + calls.incrementAndGet()));

            assertThat(Crash.survive(() -> rig.engine("home", kill).migrate(preview, event -> {})))
                    .as(step)
                    .isNull();

            assertThat(rig.count(rig.table)).isEqualTo(2);
            if (!step.equals("transact 4")) {
                assertThat(rig.attempt(RunOptions.DEFAULT).failure().remedies())
                        .as(step)
                        .containsExactly(Remedy.MIGRATE);
            }
            Stored.migrate(rig);
            assertThat(rig.values("SELECT email FROM " + rig.table + "_latest ORDER BY id"))
                    .as(step)
                    .containsExactly(Stored.hash("secret-1"), Stored.hash("secret-2"));
            assertThat(rig.run().published()).as(step).isZero();
            assertThat(rig.staged()).isEmpty();
        }
        assertThat(Stored.everything(rig)).doesNotContain("secret");
        assertThat(rig.tables()).noneMatch(name -> name.matches("_tidemark_(migration|stage).*"));
    }
}
