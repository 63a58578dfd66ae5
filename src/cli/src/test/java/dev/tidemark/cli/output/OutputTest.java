package dev.tidemark.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.RunEvent;
import dev.tidemark.workbench.history.Progress;
import dev.tidemark.workbench.operations.QueryResult;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutputTest {
    @Test
    void progressShowsShareRateAndTimeLeft() {
        Progress progress = new Progress(
                "r",
                RunEvent.Stage.READING,
                false,
                1_000_000,
                250_000,
                0,
                8400.4,
                Duration.ZERO,
                Duration.ofSeconds(89),
                null,
                List.of(),
                List.of(),
                0,
                null,
                false,
                List.of(),
                null,
                null);

        assertThat(ProgressDisplay.line("clicks", progress, true).render(false))
                .isEqualTo("clicks: reading ████░░░░░░░░░░░░ 25%  250,000  8,400/s  1 min 29 s left");
        assertThat(ProgressDisplay.line("clicks", progress, false).render(false))
                .isEqualTo("clicks: reading 25%  250,000  8,400/s  1 min 29 s left");
    }

    @Test
    void theStatusLineFitsTheTerminalAndMakesWayForMessages() {
        assertThat(statusThenWarning(10)).isEqualTo("\rplanning…\033[K\r\033[KWarning:\n  Careful.\n");
        assertThat(statusThenWarning(0)).isEqualTo("Warning: Careful.\n");
    }

    @Test
    void tablesAlignWideLettersAndEscapes() {
        Table table = new Table("Name", "Unused", "Count")
                .alignRight(2)
                .row("名前", "", "5")
                .row("a\nb", "", "1,000");

        assertThat(table.lines())
                .map(line -> line.render(false))
                .containsExactly("Name      Count", "名前          5", "a\\u000ab  1,000");
    }

    @Test
    void aLongCellWrapsBelowItselfAndKeepsALinkWhole() {
        Table table =
                new Table().indented().row("Index", "Create it at https://console.example/indexes?a=1 and run again.");

        assertThat(table.wrapped(24))
                .map(line -> line.render(false))
                .containsExactly(
                        "  Index  Create it at",
                        "         https://console.example/indexes?a=1",
                        "         and run again.");
    }

    @Test
    void rowsThatAreTooWideAreStacked() {
        QueryResult result =
                new QueryResult(List.of("id", "total", "note"), List.of(Arrays.asList("o1", 12345678.5, null)), false);

        assertThat(QueryView.lines(result, 80))
                .map(line -> line.render(false))
                .containsExactly("id       total  note", "o1  12345678.5  NULL");
        assertThat(QueryView.lines(result, 19))
                .map(line -> line.render(false))
                .containsExactly("Row 1", "  id     o1", "  total  12345678.5", "  note   NULL");
    }

    private static String statusThenWarning(int columns) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal =
                new Terminal(new Channel(OutputStream.nullOutputStream(), 0, false), new Channel(err, columns, false));
        terminal.status(Line.of("planning the orders"));
        terminal.warn("Careful.");
        return err.toString(UTF_8).replace(System.lineSeparator(), "\n");
    }
}
