package dev.tidemark.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands on an export from a file into DuckDB. */
class ExportCommandsTest extends CommandFixture {
    private static final String EXPORT = """
            source: {type: file, path: ../../orders.jsonl}
            key: id
            cursor: at
            destination: {type: duckdb, path: ../../shop.duckdb, table: orders}
            """;
    private static final String ORDERS = """
            {"id": "a", "at": "2025-01-01T10:00:00Z", "total": 5, "ship-to": {"city": "İzmir"}}
            {"id": "b", "at": "2025-01-02T10:00:00Z", "total": 9007199254740993, "tags": ["x", "y"]}
            """;
    private static final String LATE = "{\"id\": \"c\", \"at\": \"2024-06-01T00:00:00Z\", \"total\": 1}\n";

    @BeforeEach
    void writeExport() throws IOException {
        write("home/exports/orders.yaml", EXPORT);
        write("orders.jsonl", ORDERS);
    }

    @Test
    void checkAndPreviewWriteNothing() throws IOException {
        List<Path> before = files(folder);

        assertThat(tidemark("check", "orders").exits(0).out()).startsWith("orders: ready");
        assertThat(tidemark("preview", "orders").exits(0).out())
                .containsPattern("Watermark +none yet")
                .containsPattern("Next watermark +2025-01-02 10:00:00 UTC")
                .containsPattern("\\+ +ship_to +ship-to +RECORD +50%")
                .contains("types are from a sample");
        JsonNode preview = tidemark("preview", "orders", "--json")
                .has(
                        "{'watermark':null,'nextWatermark':'2025-01-02T10:00:00Z','documents':2,'typesFromSample':true,'warnings':[]}")
                .json();

        assertThat(preview.get("batches")).hasSize(1);
        assertThat(preview.get("columns"))
                .map(column -> Stream.of("source", "name", "type", "mode")
                        .map(field -> column.get(field).asText())
                        .collect(joining(" ")))
                .contains("ship-to.city ship_to.city STRING NULLABLE", "tags tags STRING REPEATED");
        assertThat(files(folder)).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void runsQueriesAndRemembers() {
        tidemark("run", "orders", "--json")
                .exits(0)
                .has("{'export':'orders','status':'succeeded','resumed':false,'read':2,'published':2,'extra':0}")
                .has("{'watermark':'2025-01-02T10:00:00Z','warnings':[]}");
        assertThat(tidemark("run", "orders").exits(0).out()).startsWith("✓ orders: nothing new");

        assertThat(rows("orders", "SELECT total, ship_to, \"at\" FROM orders_latest ORDER BY id"))
                .isEqualTo(
                        "[[5,{\"city\":\"İzmir\"},\"2025-01-01T10:00:00Z\"],[9007199254740993,null,\"2025-01-02T10:00:00Z\"]]");
        assertThat(tidemark("query", "orders", "--limit", "1").exits(0).err()).contains("Cut off after 1 row");
        assertThat(tidemark("query", "orders", "SELECT nothing FROM orders")
                        .exits(2)
                        .err())
                .contains("nothing");
        assertThat(tidemark("runs").out().lines())
                .hasSize(3)
                .last()
                .asString()
                .containsPattern("orders +succeeded +2 +2 ");
        assertThat(tidemark("runs", "orders", "--json").json().get("runs"))
                .map(run -> run.at("/summary/published").asInt())
                .containsExactly(0, 2);
    }

    @Test
    void verifyFindsWhatRepairFixes() throws IOException {
        tidemark("run", "orders").exits(0);
        write("orders.jsonl", ORDERS.replace("\"total\": 5", "\"total\": 6") + LATE);

        assertThat(tidemark("verify", "orders").exits(3).out())
                .containsPattern("missing +1 .*c")
                .containsPattern("stale +1 .*a");
        tidemark("verify", "orders", "--repair", "--json")
                .exits(0)
                .has("{'missing':1,'stale':1,'deleted':0,'repaired':2}");
        tidemark("verify", "orders", "--json").exits(0).has("{'missing':0,'stale':0,'deleted':0,'repaired':0}");

        columns = 80;
        assertThat(tidemark("runs").out().lines())
                .contains("  repair: 1 missing, 1 stale, 0 deleted")
                .allMatch(line -> line.length() <= columns);
    }

    @Test
    void aRunClaimsNoMatchWhileWhatAVerificationFoundIsLeft() throws Exception {
        assertThat(tidemark("run", "orders").exits(0).out()).contains("The table matches the source");
        try (var duck = DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("shop.duckdb"));
                var statement = duck.createStatement()) {
            statement.execute("DELETE FROM orders WHERE id = 'a'");
        }
        tidemark("verify", "orders").exits(3);

        Outcome run = tidemark("run", "orders").exits(0);
        assertThat(run.out()).startsWith("? orders").contains("found 1 row missing or stale");
        assertThat(run.err()).contains("verify --repair");

        tidemark("verify", "orders", "--repair").exits(0);
        assertThat(tidemark("run", "orders").exits(0).out()).startsWith("✓ orders");
    }

    @Test
    void flagsReachTheRun() throws IOException {
        tidemark("run", "orders", "--stage-only", "--json").exits(0).has("{'status':'staged','read':2,'published':0}");
        tidemark("run", "orders", "--stage-only", "--restart", "--json").has("{'resumed':false,'read':2}");
        tidemark("run", "orders", "--json").has("{'status':'succeeded','resumed':true,'read':0,'published':2}");

        write("orders.jsonl", ORDERS + LATE);
        assertThat(tidemark("run", "orders", "--since", "last week").refusal(2)).contains("last week");
        tidemark("run", "orders", "--since", "2024-01-01", "--json").has("{'read':3,'published':1}");
        assertThat(tidemark("run", "orders", "--new-hash-key").refusal(2)).contains("goes with --reload");
        tidemark("run", "orders", "--reload", "--json").has("{'read':3,'published':3}");
    }

    @Test
    void aMassDeleteNeedsItsFlag() throws IOException {
        write("home/exports/orders.yaml", EXPORT.replace("cursor: at\n", ""));
        tidemark("run", "orders").exits(0);
        write("orders.jsonl", LATE);

        assertThat(tidemark("run", "orders").refusal(2)).contains("--allow-deletes");
        tidemark("run", "orders", "--allow-deletes").exits(0);
        assertThat(rows("orders", "SELECT id FROM orders_latest")).isEqualTo("[[\"c\"]]");
    }

    @Test
    void goesOnAfterABrokenExport() throws IOException {
        write("home/exports/broken.yaml", EXPORT + "reders: 2");

        assertThat(tidemark("run", "--all", "--json").exits(2).lines())
                .map(line ->
                        line.get("export").asText() + " " + line.get("status").asText())
                .containsExactly("broken failed", "orders succeeded");
    }

    @Test
    void documentsCannotSteerTheTerminal() throws IOException {
        columns = 200;
        write(
                "orders.jsonl",
                "{\"id\": \"\\u001b]0;k\", \"at\": \"2025-01-01T10:00:00Z\", \"\\u001b]0;n\": \"\\u001b]0;v\"}");

        for (String command : List.of("preview", "run", "query")) {
            Outcome outcome = tidemark(command, "orders").exits(0);
            assertThat(outcome.out() + outcome.err()).doesNotContain("\u001b]");
        }
        assertThat(tidemark("query", "orders").out()).contains("\\u001b]0;v");
    }

    @Test
    void aReloadThatRemovesValuesNeedsYesWhereNobodyCanBeAsked() throws IOException {
        tidemark("run", "orders").exits(0);
        write("home/exports/orders.yaml", EXPORT + "fields: {exclude: [total]}\n");

        assertThat(tidemark("run", "orders", "--reload").refusal(2)).contains("total", "--yes");
        tidemark("run", "orders", "--reload", "--yes", "--json").exits(0).has("{'published':2}");
    }
}
