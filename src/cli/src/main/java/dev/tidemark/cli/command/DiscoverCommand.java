package dev.tidemark.cli.command;

import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.Table;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.Discovery;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.JsonLines;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "discover", description = "List a connection's collections or indices, with counts.")
final class DiscoverCommand implements Runnable {
    private final Invocation session;

    @Parameters(index = "0", paramLabel = "CONNECTION", description = "A connection to a source.")
    private String name;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "COLLECTION",
            description = "List its subcollections instead.")
    private @Nullable String parent;

    DiscoverCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public void run() {
        Connection connection = session.workbench().connections().find(name);
        Discovery discovery = session.workbench().discovery();
        session.waitingFor("Asking " + connection);
        List<Discovery.Entry> entries =
                parent == null ? discovery.list(connection) : discovery.children(connection, parent);
        Table table = new Table("Name", "Kind", "Documents").alignRight(2);
        for (Discovery.Entry entry : entries) {
            table.row(entry.name(), entry.kind(), entry.documents() == null ? "?" : Figures.number(entry.documents()));
            session.print(() -> JsonLines.object(entry), List::of);
        }
        if (entries.isEmpty()) {
            session.terminal().note(Line.of(connection + " has nothing there that these credentials may see."));
        } else if (!session.isJson()) {
            session.terminal().result(table.lines());
        }
    }
}
