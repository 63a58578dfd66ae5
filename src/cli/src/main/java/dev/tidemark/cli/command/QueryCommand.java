package dev.tidemark.cli.command;

import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.QueryView;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.operations.QueryResult;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.JsonLines;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Look at an export's destination.")
final class QueryCommand implements Callable<Integer> {
    private static final int QUERY_ROWS = 1000;
    private static final int PEEK_ROWS = 10;

    private final Invocation session;

    @Parameters(
            index = "0",
            paramLabel = "EXPORT",
            description = "An export file, the name of one in the home, or a member such as shop.orders.")
    private String name;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "SQL",
            description = "A query in the destination's dialect. Left out: the table's newest rows.")
    private @Nullable String sql;

    @Option(
            names = "--limit",
            paramLabel = "N",
            converter = Limit.class,
            description = "Show at most N rows (default: " + QUERY_ROWS + ", or " + PEEK_ROWS + " without SQL).")
    private @Nullable Integer limit;

    QueryCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public Integer call() {
        return sql == null
                ? new NamedTables(session).each(name, this::show)
                : new NamedTables(session).whole(name, this::show);
    }

    private int show(ExportRef ref) {
        if (!session.isJson() && ref.member() != null && !name.endsWith(ref.member())) {
            session.terminal().result(Line.of(Line.Style.STRONG, ref.name()));
        }
        print(ref.name(), query(ref));
        return 0;
    }

    private QueryResult query(ExportRef ref) {
        Operations operations = session.workbench().operations();
        session.waitingFor("Querying");
        return sql == null
                ? operations.peek(ref, limit == null ? PEEK_ROWS : limit)
                : operations.query(ref, sql, limit == null ? QUERY_ROWS : limit);
    }

    private void print(String export, QueryResult result) {
        session.print(
                () -> JsonLines.about(export).setAll(JsonLines.object(result)),
                () -> QueryView.lines(result, session.terminal().width()));
        if (result.truncated()) {
            String shown = Figures.count(result.rows().size(), "row");
            session.terminal().note(Line.of(Line.Style.FAINT, "Cut off after " + shown + "; --limit shows more."));
        } else if (result.rows().isEmpty()) {
            session.terminal().note(Line.of("No rows."));
        }
    }
}
