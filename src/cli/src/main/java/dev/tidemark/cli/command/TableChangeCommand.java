package dev.tidemark.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Cost;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Warning;
import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.Terminal;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.JsonLines;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that shows what it would do to a table, and does it once that is confirmed. */
abstract class TableChangeCommand implements Callable<Integer> {
    final Invocation session;

    @Parameters(
            index = "0",
            paramLabel = "EXPORT",
            description = "An export file, the name of one in the home, or a member such as shop.orders.")
    private String name;

    @Option(names = "--yes", description = "Go ahead without asking.")
    private boolean yes;

    /**
     * @param result the record that {@code --json} prints
     * @param apply null where there is nothing to do, or it is done
     */
    record Shown(
            Object result,
            String headline,
            List<String> steps,
            Cost cost,
            List<Warning> warnings,
            @Nullable Supplier<Shown> apply) {}

    TableChangeCommand(Invocation session) {
        this.session = session;
    }

    abstract Shown preview(ExportRef ref);

    @Override
    public Integer call() {
        return new NamedTables(session).each(name, ref -> {
            session.waitingFor("Looking at the table");
            return change(ref.name(), preview(ref));
        });
    }

    private int change(String export, Shown preview) {
        Terminal terminal = session.terminal().about(export);
        List<Line> lines = lines(export, preview);
        if (session.isJson()) {
            lines.forEach(terminal::note);
        } else {
            lines.forEach(line -> terminal.result(line.wrap(terminal.width(), 4)));
        }
        preview.warnings().forEach(warning -> terminal.warn(export, warning));
        Supplier<Shown> apply = preview.apply();
        if (apply == null) {
            session.print(() -> json(preview), List::of);
            return 0;
        } else if (!yes && !Confirmation.ask(terminal, "Go ahead?")) {
            RunSummary refused = Operations.failed(
                    export,
                    CommonCode.NOT_CONFIRMED.needsFix(
                            "Nothing was changed, since it was not confirmed.", "To go ahead, add --yes."));
            session.print(() -> json(preview).setAll(JsonLines.run(refused).retain("status", "failure")), List::of);
            session.explain(refused);
            return refused.exitCode();
        }
        session.waitingFor("Changing the table");
        Shown done = apply.get();
        done.warnings().stream()
                .filter(warning -> !preview.warnings().contains(warning))
                .forEach(warning -> terminal.warn(export, warning));
        session.print(() -> json(done), () -> List.of(Line.of(Line.Style.GOOD, done.headline())));
        return 0;
    }

    private static List<Line> lines(String export, Shown shown) {
        List<Line> lines = new ArrayList<>();
        lines.add(Line.of(Line.Style.STRONG, export).and(": " + shown.headline()));
        shown.steps().forEach(step -> lines.add(Line.of("  - " + step)));
        if (!shown.steps().isEmpty()) {
            lines.add(Line.of(Line.Style.FAINT, "Cost: ").and(Figures.cost(shown.cost())));
        }
        return lines;
    }

    private static ObjectNode json(Shown shown) {
        return JsonLines.withWarnings(JsonLines.object(shown.result()), shown.warnings());
    }
}
