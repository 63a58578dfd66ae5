package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How work that nobody watches is heard of: the log, and the webhook. */
class UnattendedOutputTest extends CommandFixture {
    private static final String LABELS = "logging.googleapis.com/labels";
    private static final String TOKEN = "classified";
    private static final String EXPORT = """
            source: {type: file, path: ../../orders.jsonl}
            key: id
            destination: {type: duckdb, path: ../../shop.duckdb, table: orders}
            schedule: every 5000w
            webhook: ${env:HOOK}
            """;

    private final List<JsonNode> posts = new CopyOnWriteArrayList<>();
    private final Queue<Integer> statuses = new ConcurrentLinkedQueue<>();
    private HttpServer hook;

    @BeforeEach
    void listen() throws IOException {
        hook = HttpServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
        hook.createContext("/" + TOKEN, exchange -> {
            try (exchange) {
                posts.add(Outcome.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
                exchange.getResponseHeaders().set("Location", "/" + TOKEN);
                exchange.sendResponseHeaders(Objects.requireNonNullElse(statuses.poll(), 204), -1);
            }
        });
        hook.start();
        environment.put("HOOK", "http://127.0.0.1:" + hook.getAddress().getPort() + "/" + TOKEN);
        write("home/exports/orders.yaml", EXPORT);
    }

    @AfterEach
    void stop() {
        hook.stop(0);
    }

    @Test
    void aRunIsLoggedFromStartToResultEvenOnATerminal() throws IOException {
        write("orders.jsonl", "{\"id\": \"a\"}\n");
        write("home/exports/orders.yaml", EXPORT.replace("${env:HOOK}", environment.get("HOOK")));
        columns = 20;

        Outcome outcome = tidemark("--log", "json", "run", "orders", "--json").exits(0);

        List<JsonNode> log = log(outcome);
        assertThat(log).map(entry -> entry.get("severity").asText()).containsOnly("INFO", "WARNING");
        assertThat(log)
                .map(entry -> entry.get("message").asText())
                .containsSubsequence(
                        "orders: started",
                        "orders: reading 1 document in 1 batch",
                        "orders: succeeded, read 1, published 1. The table matches the source: 1 document, 1 live row.");
        assertThat(log)
                .map(entry -> entry.get(LABELS).toString())
                .containsOnly("{\"command\":\"run\",\"export\":\"orders\",\"runId\":"
                        + outcome.json().get("runId") + "}");
        assertThat(log).map(entry -> entry.get("result")).containsOnlyOnce(outcome.json());
        assertThat(posts).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "run gone",
                "check gone",
                "preview gone",
                "verify gone",
                "follow gone",
                "runs gone",
                "query gone x",
                "discover gone",
                "schedule install",
                "schedule gone",
                "runs --limit 0",
                "gone"
            })
    void aFailureIsOneEntryWhateverTheCommand(String command) {
        assertThat(log(tidemark((command + " --log json").split(" ", -1)).exits(2)))
                .singleElement()
                .satisfies(entry -> {
                    assertThat(entry.get("severity").asText()).isEqualTo("ERROR");
                    assertThat(entry.get("message").asText())
                            .isEqualTo(entry.get("problem").asText() + " "
                                    + entry.get("remedy").asText());
                });
    }

    @Test
    void anOddNameAndAStackTraceStayOnTheirLines() {
        String name = "a\"\n\u001b[2J\u2028b";

        Outcome outcome = tidemark("run", name, "--log=json", "--debug");

        assertThat(outcome.err()).doesNotContain("\u001b", "\u2028");
        assertThat(log(outcome))
                .hasSize(2)
                .allMatch(entry -> name.equals(entry.get(LABELS).get("export").asText()));
        assertThat(log(outcome).get(1).get("message").asText()).contains("\tat dev.tidemark.");
    }

    @Test
    void refusesAnotherFormat() {
        assertThat(tidemark("runs", "--log", "xml").refusal(2)).contains("write text or json");
    }

    @Test
    void theWebhookHearsOfEachKindOfFailure() throws IOException {
        JsonNode run = tidemark("run", "orders", "--json").exits(2).json();
        tidemark("verify", "orders", "--repair").exits(2);
        write("home/exports/orders.yaml", EXPORT + "readers: <!channel>\n");
        tidemark("schedule", "--once").exits(2);

        assertThat(posts).map(post -> post.get("kind").asText()).containsExactly("run", "repair", "run");
        assertThat(List.of("export", "status", "runId", "failure"))
                .allSatisfy(field -> assertThat(posts.get(0).get(field)).isEqualTo(run.get(field)));
        assertThat(posts.get(2).get("text").asText())
                .startsWith("Tidemark: run of orders failed.")
                .contains("&lt;!channel&gt;");
    }

    @Test
    void theWebhookIsToldAgainAfterATransientFault() {
        statuses.addAll(List.of(429, 503));

        Outcome outcome = tidemark("run", "orders").exits(2);

        assertThat(posts).hasSize(3).containsOnly(posts.get(0));
        assertThat(outcome.err()).doesNotContain("webhook");
    }

    @ParameterizedTest
    @CsvSource({"500, 3", "404, 1", "307, 1", "closed, 0", "no address, 0"})
    void aWebhookThatFailsIsAWarningThatKeepsItsAddressSecret(String fault, int attempts) throws IOException {
        switch (fault) {
            case "closed" -> hook.stop(0);
            case "no address" -> environment.put("HOOK", "hooks " + TOKEN);
            default -> statuses.addAll(Collections.nCopies(10, Integer.parseInt(fault)));
        }

        Outcome outcome = tidemark("run", "orders", "--log", "json", "--debug").exits(2);

        assertThat(log(outcome))
                .filteredOn(entry -> entry.get("severity").asText().equals("WARNING"))
                .singleElement()
                .asString()
                .contains("The webhook was not told");
        assertThat(posts).hasSize(attempts);
        assertThat(new String(Files.readAllBytes(home().resolve("history.db")), UTF_8))
                .doesNotContain(TOKEN);
    }

    private static List<JsonNode> log(Outcome outcome) {
        assertThat(outcome.out() + outcome.err()).doesNotContain(TOKEN);
        List<JsonNode> entries = outcome.err().lines().map(Outcome::parse).toList();
        assertThat(entries).allSatisfy(entry -> {
            assertThat(entry.fieldNames()).toIterable().contains("severity", "message", LABELS);
            assertThat(Instant.parse(entry.get("time").asText())).isBeforeOrEqualTo(Instant.now());
        });
        return entries;
    }
}
