package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.cli.command.Commands;
import dev.tidemark.cli.command.Surroundings;
import dev.tidemark.cli.command.TerminalCode;
import dev.tidemark.cli.output.Channel;
import dev.tidemark.cli.output.Terminal;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.secrets.Keychain;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands in this process, with a home of their own and no terminal. */
@Timeout(180)
abstract class CommandFixture {
    final Map<String, String> environment = new HashMap<>();
    final List<String> windows = new ArrayList<>();
    boolean display;
    boolean windowOpens = true;
    int columns;

    @TempDir
    Path folder;

    Path home() {
        return folder.resolve("home");
    }

    Outcome tidemark(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int code = execute(out, err, arguments);
        return new Outcome(code, out.toString(UTF_8), err.toString(UTF_8));
    }

    int execute(OutputStream out, OutputStream err, String... arguments) {
        environment.put("TIDEMARK_HOME", home().toString());
        Terminal terminal = new Terminal(new Channel(out, columns, false), new Channel(err, columns, false));
        Surroundings.Window window = new Surroundings.Window() {
            @Override
            public boolean hasDisplay() {
                return display;
            }

            @Override
            public void open(boolean demo) {
                if (!windowOpens) {
                    throw TerminalCode.NO_DISPLAY.needsFix("The window could not be opened.", "It needs GTK 3.");
                }
                windows.add(demo ? "demo" : "plain");
            }
        };
        return Commands.execute(
                new Surroundings(
                        Workbench.open(environment, Keychain.none(), ImpatientMain.FIRST_RETRY),
                        terminal,
                        window,
                        "./tidemark"),
                arguments);
    }

    /** The rows of a query as JSON. */
    String rows(String export, String sql) {
        return tidemark("query", export, sql, "--json")
                .exits(0)
                .json()
                .get("rows")
                .toString();
    }

    /** @return the file's path */
    String write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text).toString();
    }

    static List<Path> files(Path root) throws IOException {
        try (Stream<Path> files = Files.exists(root) ? Files.walk(root) : Stream.empty()) {
            return files.filter(Files::isRegularFile).toList();
        }
    }
}
