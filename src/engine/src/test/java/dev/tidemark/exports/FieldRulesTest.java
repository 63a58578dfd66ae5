package dev.tidemark.exports;

import static dev.tidemark.exports.Rig.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunOptions;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FieldRulesTest extends OnBothWarehouses {

    @Test
    void includeExcludeRenameAndTypesShapeTheTable() {
        rig.settings = """
                fields:
                  include: [id, user, placed, total, zip]
                  exclude: [user.password]
                  rename: {user.name: full_name, total: amount}
                  types: {placed: TIMESTAMP, total: NUMERIC, zip: STRING}""";
        rig.lines(
                "{'id':1,'user':{'name':'n','password':'p'},'placed':'2025-03-02T05:05:00+01:00','total':'19.90','zip':1000,'noise':1}");
        assertThat(rig.run().warnings()).isEmpty();
        assertThat(rig.types())
                .isEqualTo(Map.of(
                        "id",
                        "INT64",
                        "user",
                        "RECORD",
                        "user.full_name",
                        "STRING",
                        "placed",
                        "TIMESTAMP",
                        "amount",
                        "NUMERIC",
                        "zip",
                        "STRING"));
        assertThat(rig.rows("SELECT o.user.full_name, placed, zip, _extra FROM orders AS o WHERE amount = 19.9"))
                .containsExactly(row("n", Instant.parse("2025-03-02T04:05:00Z"), "1000", null));
    }

    @Test
    void anEditToAnExcludedFieldIsNoChange() {
        rig.settings = "fields: {exclude: [seen, typo]}";
        rig.lines("{'id':1,'seen':1}");
        assertThat(rig.run().warnings()).singleElement().asString().contains("fields.exclude names typo");
        rig.lines("{'id':1,'seen':2}");
        assertThat(rig.run().published()).isZero();
    }

    @Test
    void newFieldsCanBeKeptOutOrRefused() {
        rig.settings = "fields: {new: fail}";
        rig.lines("{'id':1,'r':{'a':1}}");
        rig.run();
        rig.lines("{'id':1,'r':{'a':1,'b':2},'c':3}");
        assertThat(rig.refusal()).contains("r.b", "fields.new is fail");
        assertThat(rig.attempt(Rig.sampleOfFirst(0)).exitCode()).isEqualTo(2);
        assertThat(rig.refusal()).contains("fields.new is fail", "--restart");
        rig.settings = "fields: {new: extra}";
        rig.run();
        assertThat(rig.types()).containsOnlyKeys("id", "r", "r.a");
        assertThat(rig.trees("SELECT _extra FROM orders_latest")).containsExactly(tree("{'r.b':2,'c':3}"));
    }

    @Test
    void anOverrideThatContradictsTheTableAsksForAMigration() {
        rig.lines("{'id':1,'zip':1000}");
        rig.run();
        rig.settings = "fields: {types: {zip: STRING}}";
        assertThat(rig.refusal()).contains("zip", "INT64", "command migrate");
    }

    @Test
    void aHashedWildcardDoesNotShowInTheKey() {
        rig.firestore("users/{user}/orders");
        rig.settings = "fields: {hash: ['{user}'], hashKey: '${env:HASH_KEY}'}";
        rig.set("users/SECRET/orders/o1", Map.of("n", 1));
        rig.run();
        assertThat(rig.rows("SELECT * FROM orders").toString()).contains("o1").doesNotContain("SECRET");
        rig.settings = "fields: {exclude: ['{user}']}";
        assertThatThrownBy(rig::tidemark).hasMessageContaining("which _key would show");
    }

    @Test
    void aStarHashesEveryPartOfTheName() {
        rig.firestore("users/{user}/orders");
        rig.settings = "fields: {hash: ['*'], hashKey: '${env:HASH_KEY}'}";
        rig.set("users/ann/orders/o1", Map.of("n", 1));
        rig.run();
        assertThat(rig.rows("SELECT _key, _id, o.user, n FROM orders AS o"))
                .containsExactly(row(hash("users/ann/orders/o1"), hash("o1"), hash("ann"), hash("1")));

        rig.execute(
                "UPDATE _tidemark_orders SET export = REPLACE(export, '; applied to _key and _id too', '') WHERE TRUE");
        assertThat(rig.refusal()).as("the state as format 1 has it").contains("applied to _key and _id too");
    }

    @Test
    void anExcludedNameNeverStandsInForAKey() {
        rig.firestore("users/{user}/orders");
        rig.settings = "key: n\nfields: {exclude: [_id, '{user}']}";
        rig.set("users/ann/orders/o1", Map.of("n", 1));
        rig.run();
        assertThat(rig.rows("SELECT _key, _id FROM orders")).containsExactly(row("1", "1"));
        rig.set("users/ann/orders/o2", Map.of("m", 2));
        assertThat(rig.refusal()).contains("no value in the key field n").doesNotContain("users/ann", "o2");
    }

    private static String hash(String text) {
        return Hashing.hmacSha256(Rig.HASH_KEY.getBytes(UTF_8))
                .hashString(text, UTF_8)
                .toString();
    }

    @Test
    void aMaskedValueIsNowhere() {
        rig.firestore("orders");
        rig.settings =
                "fields: {hash: [_id, email, contacts.phone], exclude: [card], hashKey: '${env:HASH_KEY}'}\nbatch: {documents: 10}";
        for (int n = 0; n < 30; n++) {
            rig.set(
                    "orders/SECRET-id-" + n,
                    Map.of(
                            "email",
                            "SECRET@example.org",
                            "card",
                            Map.of("SECRET", "SECRET"),
                            "contacts",
                            List.of(Map.of("phone", "SECRET", "kind", "home")),
                            "late" + n % 3,
                            n));
        }
        Preview preview = rig.tidemark().preview();
        assertThat(preview.batches()).hasSizeGreaterThan(1);
        rig.engine("home", Rig.sampleOfFirst(1)).run(RunOptions.DEFAULT.withStageOnly(true), rig.events::add);
        Map<String, String> staged = rig.staged();
        assertThat(staged.keySet())
                .anyMatch(name -> name.contains("/spill-"))
                .anyMatch(name -> name.contains("/rows-"));
        String before = preview + " " + staged + rig.events;
        assertThat(rig.run().resumed()).isTrue();

        assertThat(before
                        + rig.events
                        + rig.rows("SELECT * FROM orders")
                        + rig.rows("SELECT * FROM _tidemark_orders")
                        + rig.tidemark().verify())
                .doesNotContain(
                        "SECRET", Base64.getEncoder().encodeToString("orders/SECRET-i".getBytes(UTF_8)), Rig.HASH_KEY);
        assertThat(rig.rows("SELECT email, COUNT(DISTINCT _key) FROM orders GROUP BY email"))
                .containsExactly(row(hash("SECRET@example.org"), 30L));
    }
}
