package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.firestore.Firestore;
import dev.tidemark.api.RunOptions;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A new mask reaches every copy of a value, and nothing else. */
class MigrationMasksTest {
    private static final String KEY = "hashKey: '${env:HASH_KEY}'";
    private static final RunOptions RELOAD = RunOptions.DEFAULT.withReload(true).withConfirmed(true);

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
    void includeSparesWhatATransformAdded() {
        try (FunctionServer server = new FunctionServer()) {
            String transform = addingAName(server);
            rig.settings = transform + "fields: {include: [id, a, c]}";
            rig.lines("{'id':'x','a':1,'c':'secret'}");
            rig.run();
            rig.settings = transform + "fields: {include: [id, a]}";

            Stored.migrate(rig);

            assertThat(rig.types()).containsOnlyKeys("id", "a", "full_name");
            assertThat(rig.values("SELECT full_name FROM orders")).containsExactly("Ann Lee");
            assertThat(rig.run().published()).isZero();
        }
    }

    @Test
    void includeIsRefusedWhereATransformsFieldsLookLikeAnyOthers() {
        try (FunctionServer server = new FunctionServer()) {
            String transform = addingAName(server);
            rig.settings = transform;
            rig.lines("{'id':'x','who':{'n':1,'mail':'secret-1'},'c':'secret-2'}");
            rig.run();
            rig.settings = transform + "fields: {include: [id, who]}";

            assertThatThrownBy(() -> Stored.migrate(rig)).hasMessageContaining("what the transform added");
            assertThat(rig.tidemark().preview(RELOAD).warnings())
                    .anyMatch(warning -> warning.contains("what the transform added"));
            rig.run(RELOAD);
            assertThat(Stored.everything(rig)).doesNotContain("secret-2");

            rig.settings = transform + "fields: {include: [id, who.n]}";
            assertThat(rig.refusal()).contains("what the transform added", "run --reload");
            assertThat(rig.values("SELECT full_name FROM orders")).containsExactly("Ann Lee");
        }
    }

    @Test
    void textThatHoldsAnObjectIsMaskedWithin() {
        masksWithinText();
    }

    @Test
    void textThatHoldsAnObjectIsMaskedWithinInBigQuery() {
        rig = new Rig(Rig.Into.BIGQUERY, folder);
        masksWithinText();
    }

    private void masksWithinText() {
        String types = "fields: {types: {profile: STRING, 'kids.note': STRING}";
        rig.settings = types + "}";
        rig.lines(
                "{'id':'a','profile':{'ssn':'secret-1','mail':'secret-2','city':'Rome'}}",
                "{'id':'b','profile':[{'ssn':'secret-3'}],'kids':[{'note':{'pin':'secret-4','n':1}}]}",
                "{'id':'c','profile':'{not json'}");
        rig.run();
        rig.settings = types + ", exclude: [profile.ssn, kids.note.pin], hash: [profile.mail], " + KEY + "}";

        assertThat(rig.refusal()).contains("Remove profile.ssn from 2 rows", "Remove kids.note.pin from 1 row");
        Stored.migrate(rig);

        assertThat(rig.values("SELECT profile FROM orders ORDER BY id"))
                .containsExactly(
                        "{\"mail\":\"" + Stored.hash("secret-2") + "\",\"city\":\"Rome\"}", "[{}]", "{not json");
        assertThat(Stored.everything(rig)).doesNotContain("secret");
        assertThat(rig.run().published()).isZero();
    }

    @Test
    void textKeepsWhatIncludeListsWithinItAlsoInABackup() {
        rig.settings = "fields: {types: {profile: STRING}}";
        rig.lines("{'id':'a','profile':{'ssn':'secret','city':'Rome'}}");
        rig.run();
        rig.run(RELOAD);
        rig.settings = "fields: {types: {profile: STRING}, include: [id, profile.city]}";

        Stored.migrate(rig);

        for (String table : List.of("orders", Stored.backups(rig).get(0))) {
            assertThat(rig.values("SELECT profile FROM " + table)).containsExactly("{\"city\":\"Rome\"}");
        }
    }

    @Test
    void textThatOnlyLooksLikeJsonStaysAsRunsLeaveIt() {
        rig.settings = "fields: {types: {profile: STRING}}";
        rig.lines(
                "{'id':'a','body':'{\\'ssn\\':1}','profile':'{\\'ssn\\': 2}'}", "{'id':'b','profile':{'ssn':3,'n':4}}");
        rig.run();
        rig.settings = "fields: {types: {profile: STRING}, exclude: ['*.ssn']}";

        Stored.migrate(rig);

        assertThat(rig.rows("SELECT body, profile FROM orders ORDER BY id"))
                .containsExactly(List.of("{\"ssn\":1}", "{\"ssn\": 2}"), Arrays.asList(null, "{\"n\":4}"));
    }

    @Test
    void textBecomesItsObjectAgainSoThatALaterMaskFindsIt() {
        rig.settings = "fields: {types: {profile: STRING}}";
        rig.lines("{'id':'a','profile':{'ssn':'secret','n':1}}");
        rig.run();
        rig.settings = "fields: {types: {profile: JSON}}";
        Stored.migrate(rig);
        rig.settings = "fields: {types: {profile: JSON}, exclude: [profile.ssn]}";

        Stored.migrate(rig);

        assertThat(rig.trees("SELECT profile FROM orders")).containsExactly(Rig.tree("{'n':1}"));
    }

    @Test
    void keyThatLooksLikeANameIsHashedAlsoInItsTombstone() {
        keysThatLookLikeNames();
    }

    @Test
    void keyThatLooksLikeANameIsHashedInBigQuery() {
        rig = new Rig(Rig.Into.BIGQUERY, folder);
        keysThatLookLikeNames();
    }

    private void keysThatLookLikeNames() {
        Firestore firestore = rig.firestore("users");
        rig.settings = "key: url";
        rig.set("users/u1", Map.of("url", "https://x/users/u1"));
        rig.set("users/u2", Map.of("url", "users/u2"));
        rig.set("users/u3", Map.of("n", 1));
        rig.run();
        new HandFollower(rig, firestore).delete("users/u2");
        rig.run();
        rig.settings = "key: url\nfields: {hash: [url], " + KEY + "}";

        Stored.migrate(rig);

        assertThat(rig.values("SELECT _key FROM orders ORDER BY _id"))
                .containsExactly(
                        Stored.hash("https://x/users/u1"),
                        Stored.hash("users/u2"),
                        Stored.hash("users/u2"),
                        "users/u3");
        assertThat(rig.run().published()).isZero();
    }

    @Test
    void keyOfTwoFieldsLeavesANameThatStandsInForIt() {
        rig.firestore("users");
        rig.settings = "key: [org, mail]";
        rig.set("users/u1", Map.of("org", "acme"));
        rig.set("users/u2", Map.of("org", "users", "mail", "u2"));
        rig.run();
        rig.settings = "key: [org, mail]\nfields: {hash: [mail], " + KEY + "}";

        Stored.migrate(rig);

        assertThat(rig.values("SELECT _key FROM orders ORDER BY _id"))
                .containsExactly("users/u1", "users/" + Stored.hash("u2"));
    }

    @Test
    void keyWhoseFieldIsNotStoredIsToldByItsShape() {
        rig.firestore("users");
        rig.settings = "key: url\nfields: {include: [n]}";
        rig.set("users/u1", Map.of("url", "https://x/users/u1", "n", 1));
        rig.set("users/u2", Map.of("n", 2));
        rig.run();
        rig.settings = "key: url\nfields: {include: [n], hash: [url], " + KEY + "}";

        Stored.migrate(rig);

        assertThat(rig.values("SELECT _key FROM orders ORDER BY _id"))
                .containsExactly(Stored.hash("https://x/users/u1"), "users/u2");
    }

    @Test
    void changelogBackupShowsNoMaskedPartOfAName() {
        Firestore firestore = rig.firestore("users/{uid}/orders");
        rig.table = "orders_raw_changelog";
        rig.destination = "layout: firebase\npathParams: true";
        rig.set("users/secret-u/orders/secret-1", Map.of("n", 1));
        rig.set("users/secret-u/orders/secret-2", Map.of("n", 2));
        rig.run();
        new HandFollower(rig, firestore).delete("users/secret-u/orders/secret-2");
        rig.run();
        rig.destination = "";
        rig.settings = "fields: {hash: [_id], " + KEY + "}";

        assertThat(rig.tidemark().preview(RELOAD).warnings()).anyMatch(warning -> warning.contains("document_name"));
        rig.run(RELOAD);
        assertThat(Stored.everything(rig)).doesNotContain("secret-1", "secret-2");
        rig.settings = "fields: {hash: [_id, uid], " + KEY + "}";
        Stored.migrate(rig);

        assertThat(Stored.everything(rig)).doesNotContain("secret");
        assertThat(rig.rows("SELECT document_name, document_id, path_params FROM "
                        + Stored.backups(rig).get(0)))
                .hasSize(3)
                .contains(List.of(
                        Stored.hash("users/secret-u/orders/secret-1"),
                        Stored.hash("secret-1"),
                        "{\"uid\":\"" + Stored.hash("secret-u") + "\"}"));
        assertThat(rig.tidemark().previewMigration().steps()).isEmpty();
    }

    @Test
    void changelogBackupLosesANameThatIsExcluded() {
        rig.firestore("users/{uid}/orders");
        rig.table = "orders_raw_changelog";
        rig.destination = "layout: firebase\npathParams: true";
        rig.set("users/secret/orders/o1", Map.of("n", 1));
        rig.run();
        rig.destination = "";
        rig.settings = "key: n\nfields: {exclude: ['{uid}']}";

        rig.run(RELOAD);

        assertThat(Stored.everything(rig)).doesNotContain("secret");
        assertThat(rig.rows(
                        "SELECT document_id, data FROM " + Stored.backups(rig).get(0)))
                .containsExactly(List.of("o1", "{\"n\":1}"));
    }

    private static String addingAName(FunctionServer server) {
        server.function = FunctionServer.editing(data -> data.put("full_name", "Ann Lee"));
        return "transform: " + server.url() + "\n";
    }
}
