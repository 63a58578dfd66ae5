package dev.tidemark.cli.command;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Warning;
import dev.tidemark.cli.output.ProgressDisplay;
import dev.tidemark.cli.output.ResultViews;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.members.Members;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.text.Faults;
import dev.tidemark.workbench.text.JsonLines;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Copy what changed, or resume what was interrupted.")
final class RunCommand extends ExportsCommand {
    @Mixin
    private final PlanFlags plan = new PlanFlags();

    @Option(
            names = "--stage-only",
            description = "Stop before loading. A later run, on any machine, finishes the work.")
    private boolean stageOnly;

    @Option(
            names = "--allow-deletes",
            description = "Apply deletes that wait because they are more than half of the table.")
    private boolean allowDeletes;

    @Option(names = "--yes", description = "With --reload: remove masked values from backups without asking.")
    private boolean yes;

    RunCommand(Invocation session) {
        super(session);
    }

    @Override
    Members.Depth depth() {
        return Members.Depth.REFRESH;
    }

    @Override
    int process(ExportRef export) {
        RunOptions options = plan.options().withStageOnly(stageOnly).withAllowDeletes(allowDeletes);
        ExportOutline outline = session.workbench().exports().describe(export).outline();
        boolean unload = outline != null && outline.isUnload();
        boolean confirmed = yes || confirms(export, options);
        RunSummary summary;
        try (ProgressDisplay display = new ProgressDisplay(session.terminal(), export.name(), unload)) {
            summary = session.workbench().operations().run(export, options.withConfirmed(confirmed), display);
            display.warn(summary.warningDetails());
        }
        session.print(
                () -> JsonLines.run(summary),
                () -> summary.failure() != null
                        ? List.of()
                        : (unload ? ResultViews.unload(summary) : ResultViews.run(summary))
                                .stream()
                                        .flatMap(line ->
                                                line.wrap(session.terminal().width(), 2).stream())
                                        .toList());
        session.explain(summary);
        return summary.exitCode();
    }

    /** A program finds all of a run's fields on every line, whatever went wrong. */
    @Override
    int fail(String export, Throwable failure) {
        RunSummary summary = Operations.failed(export, Faults.unexpected(failure));
        session.print(() -> JsonLines.run(summary), List::of);
        return session.explain(summary, failure);
    }

    /** False where there is nothing to ask or nobody to answer. The engine then refuses to remove anything. */
    private boolean confirms(ExportRef export, RunOptions options) {
        Optional<Warning> removals = Confirmation.isPossible()
                ? session.workbench().operations().removals(export, options)
                : Optional.empty();
        removals.ifPresent(found -> ask(export, found));
        return removals.isPresent();
    }

    /** One question at a time, each beside its own warning. */
    private synchronized void ask(ExportRef export, Warning removals) {
        session.terminal().warn(export.name(), removals);
        if (!Confirmation.ask(session.terminal(), "Go ahead?")) {
            throw CommonCode.NOT_CONFIRMED.needsFix(
                    "Nothing was changed, since it was not confirmed.",
                    "To keep those values, copy the table to a name of your own first.");
        }
    }
}
