package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChangeCommandsTest extends CommandFixture {
    private static final String YAML =
            "source: {type: file, path: users.jsonl}\nkey: id\ndestination: {type: duckdb, path: users.duckdb, table: users}\n";

    @Test
    void nothingChangesUntilItIsConfirmed() throws IOException {
        write("users.jsonl", "{\"id\":\"a\",\"ssn\":\"1\"}\n{\"id\":\"b\"}");
        String export = write("users.yaml", YAML);
        tidemark("run", export).exits(0);
        write("users.yaml", YAML + "fields: {exclude: [ssn]}");

        Outcome asked = tidemark("migrate", export).exits(2);
        assertThat(asked.out()).contains("Remove ssn from 1 row of main.users.", "Cost: nothing is billed");
        assertThat(asked.err()).contains("--yes");
        assertThat(rows(export, "SELECT count(ssn) FROM users")).isEqualTo("[[1]]");

        JsonNode step = tidemark("migrate", export, "--yes", "--json")
                .exits(0)
                .has("{'applied':true}")
                .json()
                .at("/steps/0");
        assertThat(List.of(
                        step.get("kind").asText(),
                        step.get("field").asText(),
                        step.get("rows").asText()))
                .containsExactly("exclude", "ssn", "1");
        assertThat(tidemark("migrate", export).exits(0).out()).contains("nothing to migrate");

        assertThat(tidemark("erase", export, "a", "--yes").refusal(2)).contains("The source still has a");
        write("users.jsonl", "{\"id\":\"b\"}");
        tidemark("erase", export, "a", "--json")
                .exits(2)
                .has("{'applied':false,'tables':[{'name':'main.users','rows':1}]}");
        assertThat(tidemark("erase", export, "a", "--yes").exits(0).out()).contains("Erased 1 row of 1 key.");
        assertThat(rows(export, "SELECT id FROM users")).isEqualTo("[[\"b\"]]");
    }
}
