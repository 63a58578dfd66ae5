package dev.tidemark.cli.command;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.ResultViews;
import dev.tidemark.cli.output.Table;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.connections.Connections;
import dev.tidemark.workbench.text.JsonLines;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "connections", description = "List the connections, or test one.")
final class ConnectionsCommand implements Callable<Integer> {
    private final Invocation session;

    @Parameters(arity = "0..1", paramLabel = "CONNECTION", description = "The connection to test.")
    private @Nullable String name;

    ConnectionsCommand(Invocation session) {
        this.session = session;
    }

    private record Listed(String connection, String type) {}

    private record Tested(String connection, boolean passed, List<CheckReport.Finding> findings) {}

    @Override
    public Integer call() {
        Connections connections = session.workbench().connections();
        if (name == null) {
            list(connections);
            return 0;
        }
        session.waitingFor("Testing " + name);
        CheckReport report = connections.test(connections.find(name));
        session.print(
                () -> JsonLines.object(new Tested(report.export(), report.passed(), report.findings())),
                () -> ResultViews.check(report, session.terminal().width()));
        return report.passed() ? 0 : TidemarkException.Kind.NEEDS_FIX.exitCode();
    }

    private void list(Connections connections) {
        List<Connection> all = connections.list();
        Table table = new Table("Connection", "Type");
        for (Connection connection : all) {
            table.row(connection.name(), connection.type().label());
            session.print(
                    () -> JsonLines.object(
                            new Listed(connection.name(), connection.type().spelling())),
                    List::of);
        }
        if (!session.isJson()) {
            session.terminal().result(table.lines());
        }
        session.terminal()
                .note(Line.of((all.isEmpty() ? "No connections yet. Add them" : "Change them")
                        + " in the window, or in " + connections.file()));
    }
}
