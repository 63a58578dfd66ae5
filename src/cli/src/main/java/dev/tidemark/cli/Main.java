package dev.tidemark.cli;

import dev.tidemark.cli.command.Commands;
import dev.tidemark.cli.command.Surroundings;
import dev.tidemark.cli.output.Channel;
import dev.tidemark.cli.output.Terminal;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.history.Preloading;
import dev.tidemark.workbench.secrets.Keychain;
import java.util.List;
import java.util.Map;

/** The entry point of the command and, with no arguments, of the window. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(execute(Workbench.open(System.getenv(), Keychain.system()), arguments));
    }

    static int execute(Workbench workbench, String... arguments) {
        Surroundings surroundings = surroundings(workbench, List.of(arguments).contains("--debug"));
        if (Commands.isRun(arguments)) {
            Preloading.start();
        }
        return Commands.execute(surroundings, arguments);
    }

    static Surroundings surroundings(Workbench workbench, boolean debug) {
        Map<String, String> environment = System.getenv();
        StopSignals.interrupt(Thread.currentThread());
        Terminal terminal =
                new Terminal(channel(StandardStream.OUT, environment), channel(StandardStream.ERR, environment));
        Logging.configure(debug, terminal);

        workbench.vault().askWith(new TerminalPrompt(terminal));
        String program = System.getProperty("tidemark.program", "tidemark");
        return new Surroundings(workbench, terminal, new DesktopWindow(environment), program);
    }

    private static Channel channel(StandardStream stream, Map<String, String> environment) {
        int columns = stream.prepare();
        boolean capable = columns > 0 && !"dumb".equals(environment.get("TERM"));
        boolean coloured = capable && environment.getOrDefault("NO_COLOR", "").isEmpty();
        return new Channel(stream.open(), capable ? columns : 0, coloured);
    }
}
