package dev.tidemark.cli.command;

import static java.util.Objects.requireNonNullElse;

import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

@Command(
        name = "tidemark",
        versionProvider = WindowCommand.Version.class,
        description = {
            "Copies Firestore collections and Elasticsearch indices into BigQuery or DuckDB: only what changed, exactly once.",
            "With no command, opens the window. To see it work, try: tidemark demo"
        },
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {
            "0:done",
            "1:failed; trying again may help",
            "2:something has to be fixed first",
            "3:verify found differences and left them",
            "4:another run holds or won the export",
            "130:stopped"
        })
final class WindowCommand implements Runnable {
    @Mixin
    private final Invocation session;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    WindowCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public void run() {
        if (!session.window().hasDisplay()) {
            throw TerminalCode.NO_DISPLAY.needsFix(
                    "There is no display to open the window on.",
                    "For the commands, see: tidemark --help. To try one, run: tidemark demo");
        }
        session.window().open(false);
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = WindowCommand.class.getPackage().getImplementationVersion();
            return new String[] {"tidemark " + requireNonNullElse(version, "(not packaged)")};
        }
    }
}
