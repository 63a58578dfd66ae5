package dev.tidemark.cli.command;

import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.ProgressDisplay;
import dev.tidemark.cli.output.ResultViews;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.members.Members;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.text.ExitCodes;
import dev.tidemark.workbench.text.JsonLines;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "verify", description = "Compare source and destination, key by key.")
final class VerifyCommand extends ExportsCommand {
    @Option(names = "--repair", description = "Fix the rows that differ. The watermark stays.")
    private boolean repair;

    @Option(names = "--allow-deletes", description = "Let a repair delete more than half of the table's keys.")
    private boolean allowDeletes;

    VerifyCommand(Invocation session) {
        super(session);
    }

    @Override
    Members.Depth depth() {
        return repair ? Members.Depth.REFRESH : Members.Depth.LOOK;
    }

    @Override
    int process(ExportRef export) {
        Operations operations = session.workbench().operations();
        VerifySummary summary;
        ProgressDisplay display = new ProgressDisplay(session.terminal(), export.name());
        try (display) {
            summary = repair ? operations.repair(export, allowDeletes, display) : operations.verify(export, display);
            display.end(summary);
        } catch (TidemarkException e) {
            return failedAfter(display.compared().orElseThrow(() -> e), e);
        }
        session.print(() -> JsonLines.object(summary), () -> ResultViews.verification(summary));
        if (!summary.consistent() && !repair) {
            session.terminal().note(Line.of("To fix the table, give the same command with --repair."));
        }
        return summary.consistent() ? 0 : ExitCodes.DIFFERS;
    }

    private int failedAfter(VerifySummary repaired, TidemarkException failure) {
        RunSummary failed = Operations.failed(repaired.export(), failure);
        session.print(
                () -> JsonLines.object(repaired).setAll(JsonLines.run(failed).retain("status", "failure")),
                () -> ResultViews.verification(repaired));
        return session.explain(failed, failure);
    }
}
