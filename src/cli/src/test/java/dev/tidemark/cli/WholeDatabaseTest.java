package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.firestore.Firestore;
import dev.tidemark.testkit.firestore.LocalFirestore;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A folder as it would be kept in git: a file of many members, with its connections beside it. */
class WholeDatabaseTest extends CommandFixture {
    private static final Map<String, String> STAMPED =
            Map.of("updatedAt", "2025-01-02T00:00:00Z", "email", "jo@example.com");

    private final String project = LocalFirestore.newProject();
    private final Firestore client = LocalFirestore.shared().client(project);

    @BeforeEach
    void connect() throws IOException {
        environment.put("KEY", "a long secret");
        LocalFirestore.write(
                client, Map.of("users/u1", STAMPED, "users/u1/badges/b1", STAMPED, "sessions/s1", STAMPED));
        write("prod/connections.yaml", """
                shop: {type: firestore, project: %s, emulator: "%s"}
                dwh: {type: duckdb, path: shop.duckdb}
                """.formatted(
                        project, LocalFirestore.shared().hostAndPort()));
    }

    @AfterEach
    @SuppressWarnings("try") // Closing the client may be interrupted, which fails the test.
    void closeClient() throws Exception {
        client.close();
    }

    @Test
    void everyCommandTakesTheFileOrOneMember() throws IOException {
        String shop = write("prod/shop.yaml", """
                source: {connection: shop, collections: ["**"], except: [sessions], new: hold}
                destination: {connection: dwh, table: "{name}"}
                overrides:
                  users: {fields: {hash: [email], hashKey: "${env:KEY}"}}
                """);
        List<String> both = List.of("shop.users", "shop.users_badges");

        assertThat(field("export", "check", shop)).isEqualTo(both);
        assertThat(field("documents", "preview", shop)).containsExactly("1", "1");
        assertThat(folder.resolve("prod/shop.duckdb")).doesNotExist();
        assertThat(field("published", "run", shop)).containsExactly("1", "1");
        assertThat(rows(shop, "SELECT (SELECT email LIKE '%@%' FROM users), (SELECT email FROM users_badges)"))
                .isEqualTo("[[false,\"jo@example.com\"]]");
        assertThat(field("export", "runs", shop)).isEqualTo(both);

        LocalFirestore.write(client, Map.of("tags/t1", Map.of("name", "gift")));
        Outcome held = tidemark("run", shop, "--json").exits(0);
        assertThat(held.lines())
                .map(line -> line.get("status").asText())
                .containsExactly("held", "succeeded", "succeeded");
        assertThat(held.err()).contains("tags is held", "admit shop.tags");
        assertThat(tidemark("run", shop + ".tags", "--json")
                        .exits(2)
                        .json()
                        .at("/failure/code")
                        .asText())
                .isEqualTo("member_held");

        Files.move(home(), folder.resolve("another machine's home"));
        tidemark("admit", shop, "--json").exits(0).has("{'export':'shop.tags','status':'active'}");
        tidemark("run", shop + ".tags", "--json").exits(0).has("{'export':'shop.tags','published':1}");
        tidemark("verify", shop + ".users", "--json").exits(0).has("{'consistent':true}");
        assertThat(field("export", "migrate", shop)).hasSize(3);
        assertThat(field("export", "query", shop)).hasSize(3);
        assertThat(tidemark("query", shop + ".usres").refusal(2)).contains("Did you mean shop.users?");

        assertThat(field("export", "remove", shop, "--yes")).hasSize(3);
        assertThat(rows(shop, "SELECT table_name FROM information_schema.tables"))
                .isEqualTo("[]");
    }

    @Test
    void aMemberTakesOverATableWithItsCursorItsWildcardsAndItsMasks() throws IOException {
        LocalFirestore.write(
                client,
                Map.of("users/u1/badges/b1", Map.of("rev", 1, "updatedAt", "2025-01-02T00:00:00Z", "pin", "1234")));
        tidemark("run", write("prod/badges.yaml", """
                source: {connection: shop, collection: "users/{uid}/badges"}
                cursor: rev
                fields: {exclude: pin}
                destination: {connection: dwh, table: users_badges}
                """)).exits(0);
        String file = "source: {connection: shop, collections: [users/*/*]}\ndestination: {connection: dwh}\n";

        assertThat(tidemark("run", write("prod/shop.yaml", file)).exits(0).err())
                .contains("is held", "masks fields");

        String shop = write("prod/shop.yaml", file + "overrides: {users_badges: {fields: {exclude: pin}}}");
        tidemark("run", shop, "--json").exits(0).has("{'export':'shop.users_badges','published':0,'watermark':1}");
        assertThat(rows(shop, "SELECT uid FROM users_badges")).isEqualTo("[[\"u1\"]]");
    }

    private List<String> field(String name, String... command) {
        return tidemark(Stream.concat(Stream.of(command), Stream.of("--json")).toArray(String[]::new))
                .exits(0)
                .lines()
                .stream()
                .map(line -> line.get(name).asText())
                .toList();
    }
}
