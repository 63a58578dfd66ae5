package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest extends CommandFixture {
    @Test
    void theManualNamesEveryCommandAndFlag() throws IOException {
        String manual = Files.readString(Path.of(System.getProperty("tidemark.root"), "docs", "commands.md"));
        List<String> commands =
                matches("(?m)^  ([a-z]+)  ", tidemark("--help").exits(0).out());

        assertThat(commands).contains("demo", "discover", "init", "check", "preview", "run", "runs", "query", "verify");
        for (String command : commands) {
            String help = tidemark(command, "--help").exits(0).out();
            assertThat(help)
                    .startsWith("Usage: tidemark " + command)
                    .isEqualTo(tidemark("help", command).out());
            assertThat(manual).contains("tidemark " + command).contains(matches("(--[a-z][a-z-]+)", help));
        }
        assertThat(home()).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            previw orders                    | Did you mean preview?
            run orders --restar              | Did you mean --restart?
            run                              | No export was named.
            run --all                        | There are no exports in
            run --all orders                 | --all cannot be used together with names.
            check orders                     | orders is neither a file nor the name of an export
            runs --limit 0                   | write a number from 1 to 100000
            init shop orders                 | --to
            init shop --to dwh               | It is not clear what to export.
            init shop a --to dwh --mode sync | Write append, merge or replace.
            discover shop                    | There is no connection shop
            deploy orders                    | TARGET is cloud-run, airflow or compose, and not orders.
            help fly                         | There is no command fly.
            """)
    void refusesAWrongCommandLine(String line, String message) {
        assertThat(tidemark(line.split(" ", -1)).refusal(2)).contains(message);
        assertThat(home()).doesNotExist();
    }

    @Test
    void opensTheWindowWhereThereIsADisplay() {
        assertThat(tidemark().refusal(2)).contains("There is no display");

        display = true;
        tidemark().exits(0);
        tidemark("demo").exits(0);

        assertThat(windows).containsExactly("plain", "demo");
    }

    @Test
    void takesCommonFlagsInAnyPosition() {
        assertThat(tidemark("--json", "run", "gone")).isEqualTo(tidemark("run", "gone", "--json"));
        assertThat(tidemark("--debug", "run", "gone").err()).contains("at dev.tidemark.");
        assertThat(tidemark("run", "gone", "--debug").err()).contains("at dev.tidemark.");
    }

    @Test
    void aFailureIsJsonToo() {
        tidemark("run", "gone", "--json")
                .exits(2)
                .has(
                        "{'export':'gone','status':'failed','resumed':false,'read':0,'published':0,'extra':0,'watermark':null,'warnings':[]}");
        assertThat(tidemark("preview", "gone", "--json")
                        .json()
                        .at("/failure/kind")
                        .asText())
                .isEqualTo("needs_fix");
    }

    @Test
    void aNameCannotSteerTheTerminal() {
        String name = "a\u001b[2J\r\u009b\u202eb";

        Outcome outcome = tidemark("run", name, "--json");

        assertThat(outcome.err()).contains("a\\u001b[2J\\u000d\\u009b\\u202eb");
        assertThat(outcome.out() + outcome.err()).doesNotContain("\u001b", "\u009b", "\u202e");
        assertThat(outcome.json().get("export").asText()).isEqualTo(name);
    }

    @Test
    void aResultThatCannotBeWrittenIsNoSuccess() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();

        assertThat(execute(closed, new ByteArrayOutputStream(), "--version")).isEqualTo(1);
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
