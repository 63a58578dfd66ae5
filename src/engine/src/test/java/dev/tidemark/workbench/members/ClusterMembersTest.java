package dev.tidemark.workbench.members;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tidemark.internal.support.Json;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.secrets.Keychain;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that take all indices, from a server that only lists and counts them. Each path of it is a cluster. */
class ClusterMembersTest {
    private final Map<String, List<String>> indices = new ConcurrentHashMap<>();
    private HttpServer server;
    private Members members;

    @TempDir
    Path folder;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
        server.createContext("/", this::answer);
        server.start();
        members = Workbench.open(Map.of("TIDEMARK_HOME", folder.resolve("home").toString()), Keychain.none())
                .members();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aSeriesThatGetsAnotherPatternIsHeldUntilItsRulesFitAgain() throws IOException {
        String masks = "overrides: {clicks: {fields: {exclude: ip}}}";
        ExportRef shop = file("shop", ", except: audit", masks);
        indices.put("shop", List.of("audit-2026.01.01", "clicks-2026.01.01", "logs-2026.01.01"));
        assertThat(states(shop)).containsExactly("clicks-* ACTIVE", "logs-* ACTIVE");

        indices.put(
                "shop",
                List.of(
                        "audit-2026.01.01",
                        "audit-old",
                        "clicks-2026.01.01",
                        "clicks-old",
                        "logs-2026.01.01",
                        "logs-old"));
        assertThat(states(shop)).contains("audit-2* HELD", "clicks-2* HELD", "logs-2* ACTIVE");

        file("shop", ", except: audit-*", masks.replace("clicks", "clicks-*"));
        assertThat(states(shop)).contains("clicks-2* ACTIVE").noneMatch(state -> state.startsWith("audit"));
    }

    @Test
    void aReindexedCopyOfAMaskedIndexIsHeldUntilTheMasksFitIt() throws IOException {
        String masks = "overrides: {users: {fields: {exclude: email}}}";
        ExportRef shop = file("shop", "", masks);
        indices.put("shop", List.of("orders", "users"));
        assertThat(states(shop)).containsExactly("orders ACTIVE", "users ACTIVE");

        indices.put("shop", List.of("orders", "orders_v2", "users", "users_v2", "users_likes"));
        assertThat(states(shop)).contains("orders_v2 ACTIVE", "users_v2 HELD", "users_likes ACTIVE");

        file("shop", "", masks.replace("users", "users*"));
        assertThat(states(shop)).contains("users_v2 ACTIVE");
    }

    @Test
    void twoClustersShareADatasetAndNoMembers() throws IOException {
        ExportRef shop = file("shop", "", "");
        ExportRef logs = file("logs", "", "");
        indices.putAll(Map.of("shop", List.of("orders"), "logs", List.of("errors")));

        assertThat(states(shop)).containsExactly("orders ACTIVE");
        assertThat(states(logs)).containsExactly("errors ACTIVE");
        assertThat(members.refresh(shop).news()).isEmpty();
        assertThat(members.list(logs).refs()).map(ExportRef::name).containsExactly("logs.errors");
    }

    private List<String> states(ExportRef file) {
        return members.refresh(file).members().stream()
                .map(member -> member.path() + " " + member.status())
                .toList();
    }

    private ExportRef file(String cluster, String selection, String rest) throws IOException {
        return ExportRef.of(Files.writeString(folder.resolve(cluster + ".yaml"), """
                source: {type: elasticsearch, url: "http://127.0.0.1:%d/%s", indices: "*"%s}
                destination: {type: duckdb, path: raw.duckdb}
                cursor: none
                %s
                """.formatted(
                        server.getAddress().getPort(), cluster, selection, rest)));
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.getRequestBody().readAllBytes();
            List<String> names = indices.get(exchange.getRequestURI().getPath().split("/", -1)[1]);
            byte[] body = Json.write(Map.of(
                            "indices",
                                    names.stream()
                                            .map(name -> Map.of("name", name))
                                            .toList(),
                            "responses",
                                    Collections.nCopies(
                                            names.size(), Map.of("hits", Map.of("total", Map.of("value", 1))))))
                    .getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
