package dev.tidemark.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.support.Backoff;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;

class MainTest {
    @Test
    void eachFlagReachesTheRun() {
        assertThat(options("a.yaml", "--json")).usingRecursiveComparison().isEqualTo(RunOptions.DEFAULT);
        assertThat(options("a.yaml", "--since", "2025-01-01").since()).contains("2025-01-01");
        assertThat(options("a.yaml", "--date", "2025-01-02").date()).contains(LocalDate.of(2025, 1, 2));
        assertThat(options("a.yaml", "--restart").restart()).isTrue();
        assertThat(options("a.yaml", "--reload").reload()).isTrue();
        assertThat(options("a.yaml", "--reload", "--yes").confirmed()).isTrue();
        assertThat(options("--stage-only", "a.yaml").stageOnly()).isTrue();
        assertThat(options("a.yaml", "--allow-deletes").allowDeletes()).isTrue();
    }

    @Test
    void aMistypedFlagIsSomethingToFix() {
        StringWriter errors = new StringWriter();

        int code = Main.parser(new Main(Backoff.STANDARD))
                .setErr(new PrintWriter(errors))
                .execute("a.yaml", "--restrat");

        assertThat(code).isEqualTo(2);
        assertThat(errors.toString()).contains("--restrat", "--restart");
    }

    private static RunOptions options(String... arguments) {
        Main main = new Main(Backoff.STANDARD);
        Main.parser(main).parseArgs(arguments);
        return main.options();
    }
}
