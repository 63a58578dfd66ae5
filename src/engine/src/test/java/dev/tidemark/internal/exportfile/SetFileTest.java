package dev.tidemark.internal.exportfile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.settings.Export;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SetFileTest extends ReaderFixture {
    private static final String SHOP = """
            source: {type: firestore, project: shop, collections: ["**"], except: [sessions, users_tokens]}
            destination: {type: duckdb, path: shop.duckdb, table: "raw_{name}"}
            """;

    @Test
    void aMemberIsTheExportThatOneWouldHaveWrittenByHand() {
        Export member = set(SHOP + """
                cursor: {lookback: 1h}
                schedule: {run: every 15m, repair: daily}
                fields: {exclude: password, hash: [phone], hashKey: "${env:KEY}", rename: {a: b, c: d}}
                transform: {url: "https://one.example", bearer: "${env:TOKEN}"}
                overrides:
                  users_badges:
                    source: {where: {kind: gold}}
                    destination: {mode: merge}
                    schedule: every 1m
                    fields: {exclude: [note], hash: email, rename: {c: e}}
                    transform: https://two.example
                  users/*/*: {readers: 2, destination: {mode: replace}}
                """).member("users/{user}/badges", "at");

        assertThat(member.name()).isEqualTo("orders.users_badges");
        assertThat(member).usingRecursiveComparison().ignoringFields("name").isEqualTo(read("""
                source: {type: firestore, project: shop, collection: "users/{user}/badges", where: {kind: gold}, withoutCursor: count}
                destination: {type: duckdb, path: shop.duckdb, table: raw_users_badges, mode: merge}
                cursor: {field: at, lookback: 1h}
                readers: 2
                schedule: {run: every 1m, repair: daily}
                fields: {exclude: [password, note], hash: [phone, email], hashKey: "${env:KEY}", rename: {a: b, c: e}}
                transform: https://two.example
                """));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{fields: }", "{fields: {}}", "{fields: {exclude: [], hash: [], include: }}"})
    void noOverrideLiftsAMask(String override) {
        SetFile file = set(SHOP + "fields: {include: [a, b, c], exclude: a, hash: b, hashKey: \"${env:K}\"}\n"
                + "overrides:\n  users: " + override);

        assertThat(file.member("users", null).fields())
                .isEqualTo(file.set().template().fields());
        assertThat(file.member("users", null).fields().exclude()).isEqualTo(paths("a"));
    }

    @Test
    void aMaskFollowsAMemberThatIsGivenAnotherName() {
        SetFile file = set(SHOP + """
                overrides:
                  users_badges: {fields: {exclude: a}}
                  /users/{uid}/badges: {name: awards}
                  awards: {fields: {exclude: b}}
                """);

        Export member = file.member("users/{user}/badges", null);
        assertThat(member.destination().table()).isEqualTo("raw_awards");
        assertThat(member.fields().exclude()).isEqualTo(paths("a", "b"));
    }

    @Test
    void anOverrideGoesBeforeTheChosenCursor() {
        SetFile file = set(SHOP + "overrides: {a: {cursor: rev}, b: {cursor: none}, c: {cursor: {lookback: 1h}}}");

        assertThat(file.member("a", "at").cursor().field()).hasToString("rev");
        assertThat(file.member("b", "at").cursor()).isNull();
        assertThat(file.member("c", "at").cursor().field()).hasToString("at");
        assertThat(List.of("a", "b", "c")).map(file::dictatesCursor).containsExactly(true, true, false);
    }

    @ParameterizedTest
    @CsvSource({
        "users, true",
        "users/{user}/badges, true",
        "sessions, false",
        "sessions/{session}/pages, false",
        "users/{user}/tokens, false",
        "users/{user}/tokens/{token}/uses, false"
    })
    void exceptCoversSubcollections(String path, boolean taken) {
        assertThat(set(SHOP).selection().takes(path)).isEqualTo(taken);
    }

    /** Anyone who can write to the database chooses these ids. */
    @ParameterizedTest
    @ValueSource(strings = {"secrets ", " secrets", "${env:NAME}", "a${env:UNSET}", "“secrets”", "a.b", "日本語"})
    void theIdOfACollectionIsTakenLetterForLetter(String id) {
        environment.put("NAME", "secrets");

        assertThat(set(SHOP).member(id, null).source().label()).isEqualTo("Firestore shop/" + id);
    }

    @Test
    void eachIndexPatternIsOneMember() {
        SetFile file = set("""
                source: {type: elasticsearch, url: "https://search.example", indices: ["clicks-*", orders]}
                destination: {type: duckdb, path: shop.duckdb}
                overrides: {"clicks-*": {readers: 2}, clicks: {key: id}}
                """);
        Export clicks = file.member("clicks-*", null);

        assertThat(file.selection().takes("clicks-eu")).isFalse();
        assertThat(clicks.source().label()).contains("clicks-*");
        assertThat(List.of(clicks.destination().table(), clicks.readers(), clicks.key()))
                .containsExactly("clicks", 2, paths("id"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            overrides: {a: {feilds: {}}}                            | line 3: overrides.a.feilds is not a known key. Did you mean fields?
            overrides: {a: {fields: {hash: x}}}                     | overrides.a.fields.hash needs a hashKey
            overrides: {a: {schedule: often}}                       | line 3: overrides.a.schedule cannot be
            overrides: {a: {source: {project: other}}}              | overrides.a.source.project is the same for every member
            overrides: {a: {source: {collection: other}}}           | overrides.a.source.collection is the same for every member
            overrides: {a: {name: a.b}}                             | overrides.a.name cannot be
            overrides: [a]                                          | overrides must hold keys
            cursor: {lookbak: 5m}                                   | Did you mean lookback?
            new: ask                                                | Write one of: add, hold
            'fields: {include: a}\\noverrides: {u: {fields: {include: [a.x, b]}}}' | would export fields that fields.include leaves out
            'fields: {include: a}\\noverrides: {u: {fields: {include: []}}}'       | would export fields that fields.include leaves out
            """)
    void refusesAMistakeBeforeAnyMemberIsKnown(String lines, String message) {
        assertThat(refusal(() -> set(SHOP + lines.translateEscapes()))).contains(message);
    }

    @Test
    void refusesAFileThatMixesOneAndMany() {
        assertThat(refusal(() -> set(SHOP.replace("raw_{name}", "raw")))).contains("every member into the table raw");
        assertThat(refusal(() -> set(SHOP.replace("\"raw_{name}\"", "{name}")))).contains("put it in quotes");
        assertThat(refusal(() -> set(SHOP.replace("except:", "collection: a, except:"))))
                .contains("together");
        assertThat(refusal(() -> set(SHOP.replace("[\"**\"]", "[]")))).contains("source.collections is empty");
        assertThat(refusal(MINIMAL + "overrides: {orders: {fields: {exclude: a}}}"))
                .contains("a file of many members");
        assertThat(refusal(SHOP)).contains("has many members");
    }

    @Test
    void connectionsBesideTheFileGoBeforeThoseOfTheHome() throws IOException {
        connections("shop: {type: firestore, project: shop-dev}\nlocal: {type: duckdb, path: home.duckdb}");
        Path beside =
                Files.writeString(folder.resolve("connections.yaml"), "shop: {type: firestore, project: shop-prod}");
        String export = "source: {connection: shop, collection: a}\ndestination: {connection: local, table: a}";

        assertThat(read(export).source().label()).contains("shop-prod");
        assertThat(read(export).destination().label()).contains("home.duckdb");
        assertThat(ConnectionsReader.holdsConnections(beside)).isTrue();

        Files.writeString(beside, export);
        assertThat(ConnectionsReader.holdsConnections(beside))
                .as("the export of a collection of that name")
                .isFalse();
        assertThat(read(export).source().label()).contains("shop-dev");
    }

    private SetFile set(String yaml) {
        return reader().readSet(yaml, file()).orElseThrow();
    }
}
