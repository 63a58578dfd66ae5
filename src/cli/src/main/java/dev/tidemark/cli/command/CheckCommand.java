package dev.tidemark.cli.command;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.cli.output.ResultViews;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.text.JsonLines;
import picocli.CommandLine.Command;

@Command(name = "check", description = "Test credentials, permissions, locations and indexes, and say how to fix each.")
final class CheckCommand extends ExportsCommand {
    CheckCommand(Invocation session) {
        super(session);
    }

    @Override
    int process(ExportRef export) {
        session.waitingFor(export.name() + ": checking");
        CheckReport report = session.workbench().operations().check(export);
        session.print(
                () -> JsonLines.object(report).put("passed", report.passed()),
                () -> ResultViews.check(report, session.terminal().width()));
        return report.passed() ? 0 : TidemarkException.Kind.NEEDS_FIX.exitCode();
    }
}
