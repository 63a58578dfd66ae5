package dev.tidemark.cli.command;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.Line.Style;
import dev.tidemark.cli.output.QueryView;
import dev.tidemark.workbench.demo.Demo;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.operations.QueryResult;
import dev.tidemark.workbench.text.Figures;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Export a sample shop into DuckDB. It needs no account.")
final class DemoCommand implements Callable<Integer> {
    private static final String QUESTION =
            "SELECT status, count(*) AS orders, round(sum(total))::BIGINT AS euros FROM orders_latest GROUP BY 1 ORDER BY 2 DESC";

    private final Invocation session;

    @Option(names = "--headless", description = "Stay in the terminal, even where there is a display.")
    private boolean headless;

    DemoCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public Integer call() {
        if (!headless && !session.isJson() && session.window().hasDisplay() && showInWindow()) {
            return 0;
        }
        Demo demo = session.workbench().demo();
        session.waitingFor("Making up a shop");
        List<ExportRef> exports = demo.create();
        say(Line.of(Style.STRONG, "1. A sample shop goes into DuckDB. A first run reads everything."));
        int code = run(exports);
        if (code != 0) {
            return code;
        }
        Demo.Changes changes = demo.change();
        step("2. The shop does business: " + Figures.count(changes.added(), "new document") + ", " + changes.edited()
                + " edited, " + changes.deleted() + " cancelled or deleted. Only these move.");
        code = run(exports);
        if (code == 0 && !session.isJson()) {
            conclude(exports.get(0));
        }
        return code;
    }

    /** False if the window does not open, as where GTK is missing. */
    private boolean showInWindow() {
        try {
            session.window().open(true);
            return true;
        } catch (TidemarkException e) {
            if (!e.is(TerminalCode.NO_DISPLAY)) {
                throw e;
            }
            session.terminal().warn(e.problem() + " " + e.remedy());
            return false;
        }
    }

    private int run(List<ExportRef> exports) {
        RunCommand run = new RunCommand(session);
        for (ExportRef export : exports) {
            int code = run.process(export);
            if (code != 0) {
                return code;
            }
        }
        return 0;
    }

    private void conclude(ExportRef orders) {
        step("3. The table has every version of an order. Its view has the newest, and no cancelled one.");
        say(Line.of(Style.FAINT, QUESTION));
        QueryResult answer = session.workbench().operations().query(orders, QUESTION, 10);
        QueryView.lines(answer, session.terminal().width()).forEach(this::say);
        step("Next, try:");
        List.of("preview demo-orders", "query demo-orders", "verify demo-orders", "status")
                .forEach(command -> say(Line.of(Style.ACCENT, "  " + session.program() + " " + command)));
        say(Line.of("The export files are in " + session.workbench().exports().folder()));
    }

    private void step(String title) {
        say(Line.EMPTY);
        say(Line.of(Style.STRONG, title));
    }

    private void say(Line line) {
        if (!session.isJson()) {
            session.terminal().result(line.wrap(session.terminal().width(), 3));
        }
    }
}
