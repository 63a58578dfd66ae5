package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** From two connections to a first run. */
class DiscoveryCommandsTest extends CommandFixture {
    private final String project = LocalFirestore.newProject();

    @BeforeEach
    @SuppressWarnings("try") // Closing the client may be interrupted, which fails the test.
    void connect() throws Exception {
        LocalFirestore server = LocalFirestore.shared();
        try (var client = server.client(project)) {
            LocalFirestore.write(
                    client,
                    Map.of(
                            "shops/s1", Map.of("createdAt", "2025-01-01T00:00:00Z"),
                            "shops/s1/orders/o1", Map.of("updatedAt", "2025-01-02T00:00:00Z"),
                            "tags/t1", Map.of("name", "gift"),
                            "tags/t2", Map.of("name", "bulk")));
        }
        write("home/connections.yaml", """
                shop: {type: firestore, project: %s, emulator: "%s"}
                local: {type: duckdb, path: shop.duckdb}
                """.formatted(project, server.hostAndPort()));
    }

    @Test
    void listsAndTestsConnections() {
        assertThat(tidemark("connections").exits(0).out().lines())
                .containsExactly("Connection  Type", "shop        Firestore", "local       DuckDB");
        tidemark("connections", "shop", "--json").exits(0).has("{'connection':'shop','passed':true}");
        tidemark("connections", "local").exits(0);

        FirestoreServer.shared().project(project).denyPermission();
        assertThat(tidemark("connections", "shop").exits(2).out()).startsWith("shop: 1 problem to fix");
    }

    @Test
    void discoversCollectionsWithCounts() {
        assertThat(tidemark("discover", "shop", "--json").exits(0).lines())
                .map(entry -> entry.get("name").asText() + " " + entry.get("documents"))
                .containsExactly("shops 1", "tags 2");
        assertThat(tidemark("discover", "shop", "shops").exits(0).out()).containsPattern("shops/\\{\\w+}/orders");
        assertThat(tidemark("discover", "local").refusal(2)).contains("is a destination");
    }

    @Test
    void initWritesNothingForAMisspelledCollection() {
        assertThat(tidemark("init", "shop", "tags", "shosp", "--to", "local").refusal(2))
                .contains("shosp has no documents");
        assertThat(home().resolve("exports")).doesNotExist();

        tidemark("init", "shop", "later", "--to", "local", "--cursor", "at", "--json")
                .has("{'created':true,'cursor':'at'}");
    }

    @Test
    void initSaysWhatATtlPolicyMeansForTheTable() {
        FirestoreServer.shared().project(project).admin().setTtlPolicy("tags", "expiresAt");

        assertThat(tidemark("init", "shop", "tags", "shops", "--to", "local", "--no-cursor")
                        .exits(0)
                        .err())
                .contains("tags has a TTL policy", "time in expiresAt", "set deletes to ignore")
                .doesNotContain("shops has");
    }

    @Test
    void initWritesOneFileForTheWholeDatabase() {
        String[] init = {"init", "shop", "--all", "--one-file", "--to", "local", "--json"};
        tidemark(init).exits(0).has("{'export':'shop','created':true,'entries':['**']}");
        tidemark(init).exits(0).has("{'export':'shop','created':false}");

        assertThat(tidemark("run", "shop", "--json").exits(0).lines())
                .map(run -> run.get("export").asText() + " " + run.get("published"))
                .containsExactly("shop.shops 1", "shop.shops_orders 1", "shop.tags 2");
    }

    @Test
    void initWritesExportsThatRun() {
        assertThat(tidemark("init", "shop", "--all", "--to", "local").exits(0).err())
                .contains(
                        "With --one-file",
                        "shops: createdAt looks like a creation time",
                        "tags: No field looks like the time of a change");
        tidemark(
                        "init",
                        "shop",
                        "shops/{shop}/orders",
                        "--to",
                        "local",
                        "--dataset",
                        "raw",
                        "--mode",
                        "merge",
                        "--json")
                .has("{'export':'shops_orders','created':true,'cursor':'updatedAt','warnings':[]}");
        tidemark("init", "shop", "shops", "--to", "local", "--no-cursor", "--json")
                .has("{'created':false,'cursor':'createdAt'}");

        assertThat(tidemark("run", "--all", "--json").exits(0).lines())
                .map(run -> run.get("published").asInt())
                .containsExactly(1, 1, 2);
        assertThat(rows("tags", "SELECT shop, _id FROM raw.shops_orders")).isEqualTo("[[\"s1\",\"o1\"]]");
    }
}
