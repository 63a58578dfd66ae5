package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.operations.Deployments;
import dev.tidemark.workbench.secrets.Keychain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The package {@code dice} and its line among these tests' services are all that there is of this source. */
class NewSourceTest extends CommandFixture {
    private static final String EXPORT =
            "source: {type: dice, sides: 4, die: red%s}\ndestination: {type: duckdb, path: a.duckdb, table: red}\n";

    @Test
    void itIsDiscoveredAndExported() throws IOException {
        write("home/connections.yaml", "box: {type: dice, sides: 3}\nlocal: {type: duckdb, path: a.duckdb}");

        assertThat(tidemark("connections", "box").exits(0).out()).contains("Connected. Dice: 2.");
        assertThat(tidemark("discover", "box", "--json").exits(0).lines())
                .map(entry -> entry.get("name").asText() + " " + entry.get("documents"))
                .containsExactly("red 3", "white 3");
        tidemark("init", "box", "white", "--to", "local").exits(0);
        assertThat(home().resolve("exports/white.yaml")).content().contains("die: white");
        tidemark("run", "white", "--json").exits(0).has("{'published':3}");
        assertThat(rows("white", "SELECT _id, points FROM white_latest ORDER BY 1"))
                .isEqualTo("[[\"side1\",1],[\"side2\",2],[\"side3\",3]]");
    }

    @Test
    void itsKeysAreReadAndItsPricesUsed() throws IOException {
        assertThat(tidemark("preview", write("red.yaml", EXPORT.formatted(", token: hunter2")))
                        .exits(0))
                .extracting(preview -> preview.out() + preview.err())
                .asString()
                .contains("$1.00", "source.token is written in plain text");
        assertThat(tidemark("run", write("red.yaml", EXPORT.formatted(", wort: 2")))
                        .refusal(2))
                .contains("Did you mean worth?");
        assertThat(tidemark("run", write("red.yaml", EXPORT.formatted(", worth: 101")))
                        .refusal(2))
                .contains("Write 100 or less.");
    }

    @Test
    void itIsDeployedWithItsGrantsAndWithoutItsSecret() throws IOException {
        Path file = Path.of(write("red.yaml", """
source: {type: dice, sides: 4, die: red, token: hunter2}
staging: gs://work/t
destination: {type: bigquery, table: dwh.raw.red}
"""));

        Deployments.Written job = Workbench.open(Map.of("TIDEMARK_HOME", home().toString()), Keychain.none())
                .deployments()
                .write(
                        List.of(file),
                        new Deployments.Request(
                                Deployments.Target.CLOUD_RUN,
                                null,
                                folder.resolve("job"),
                                Deployments.Cloud.DEFAULT,
                                List.of()));

        assertThat(job.folder().resolve("roles.sh")).content().contains("on_project 'casino' roles/dice.roller");
        assertThat(job.folder().resolve("home/exports/red.yaml"))
                .content()
                .contains("${env:TIDEMARK_TOKEN}")
                .doesNotContain("hunter2");
    }
}
