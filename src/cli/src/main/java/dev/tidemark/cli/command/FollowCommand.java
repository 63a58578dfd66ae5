package dev.tidemark.cli.command;

import dev.tidemark.api.RunSummary;
import dev.tidemark.cli.output.ProgressDisplay;
import dev.tidemark.cli.output.ResultViews;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.text.JsonLines;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "follow", description = "Catch up, then copy Firestore's changes as they happen, until stopped.")
final class FollowCommand implements Callable<Integer> {
    private final Invocation session;

    @Parameters(paramLabel = "EXPORT", description = "An export file, or the name of one in the home.")
    private String name;

    FollowCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public Integer call() {
        ExportRef export = session.workbench().exports().find(name);
        RunSummary summary;
        try (ProgressDisplay display = new ProgressDisplay(session.terminal(), export.name())) {
            summary = session.workbench().operations().follow(export, display);
            display.warn(summary.warningDetails());
        }
        session.print(
                () -> JsonLines.run(summary),
                () -> summary.status() == RunSummary.Status.STOPPED
                        ? List.of(ResultViews.followed(summary))
                        : List.of());
        session.explain(summary);
        return summary.exitCode();
    }
}
