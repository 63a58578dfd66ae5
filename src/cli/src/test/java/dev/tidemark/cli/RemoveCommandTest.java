package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RemoveCommandTest extends CommandFixture {
    private String export;

    @BeforeEach
    void fillTable() throws IOException {
        write("orders.jsonl", "{\"id\":1,\"tags\":[\"a\"]}");
        export = write("orders.yaml", """
                source: {type: file, path: orders.jsonl}
                key: id
                views: {children: tags}
                destination: {type: duckdb, path: shop.duckdb, table: orders}
                """);
        tidemark("run", export).exits(0);
    }

    @Test
    void onlyListsWithoutConfirmation() {
        JsonNode listed = tidemark("remove", export, "--json").exits(2).json();

        assertThat(listed.at("/failure/code").asText()).isEqualTo("not_confirmed");
        assertThat(listed.get("artifacts").findValuesAsText("kind"))
                .containsExactly("table", "view", "view", "state", "state", "runs");
        assertThat(listed.findValuesAsText("removed")).containsOnly("false");
        assertThat(rows(export, "SELECT count(*) FROM orders_tags")).isEqualTo("[[1]]");
    }

    @Test
    void removesTheKindsThatAreAskedForAndLeavesTheFile() {
        assertThat(tidemark("remove", export, "--only", "view", "--yes")
                        .exits(0)
                        .out())
                .contains("main.orders_tags", "Removed 2 of 2.");
        assertThat(rows(export, "SELECT count(*) FROM orders")).isEqualTo("[[1]]");

        JsonNode rest = tidemark("remove", export, "--yes", "--json").exits(0).json();

        assertThat(rest.findValuesAsText("removed")).containsExactly("true", "true", "true", "true");
        assertThat(tidemark("remove", export).exits(0).out()).contains("There is nothing to remove.");
        assertThat(Path.of(export)).exists();
    }
}
