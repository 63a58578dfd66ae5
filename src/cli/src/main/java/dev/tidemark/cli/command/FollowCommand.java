package dev.tidemark.cli.command;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.cli.output.ProgressDisplay;
import dev.tidemark.cli.output.ResultViews;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.text.ExitCodes;
import dev.tidemark.workbench.text.JsonLines;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "follow", description = "Catch up, then copy Firestore's changes as they happen, until stopped.")
final class FollowCommand implements Callable<Integer> {
    private final Invocation session;

    @Parameters(
            paramLabel = "EXPORT",
            description = "An export file, the name of one in the home, or a member such as shop.orders.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--all", description = "Take every export in the home that can be followed.")
    private boolean all;

    private int worst;

    FollowCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public Integer call() {
        ExportsCommand.requireNamesOrAll(names, all);
        List<ExportRef> exports = all ? followable() : named();
        if (names.size() == 1 && exports.size() == 1 && !isOfMany(exports.get(0))) {
            return followAlone(exports.get(0));
        } else if (!exports.isEmpty()) {
            followTogether(exports);
        }
        return worst;
    }

    /** A file that cannot be read is taken too, so that its fault is told, and it is followed once that is fixed. */
    private List<ExportRef> followable() {
        Exports exports = session.workbench().exports();
        List<ExportRef> found = exports.list().stream()
                .filter(file -> file.outline() == null || file.outline().canFollow())
                .map(ExportFile::ref)
                .toList();
        if (found.isEmpty()) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "No export in " + exports.folder() + " can be followed.",
                    "Only exports from Firestore can, in the modes append and merge. Write some with: tidemark init");
        }
        return found;
    }

    private List<ExportRef> named() {
        List<ExportRef> found = new ArrayList<>();
        for (String name : names) {
            try {
                found.add(session.workbench().exports().find(name));
            } catch (TidemarkException e) {
                worst = ExitCodes.worse(worst, session.fail(name, e));
            }
        }
        return found;
    }

    private boolean isOfMany(ExportRef export) {
        ExportOutline outline = session.workbench().exports().describe(export).outline();
        return outline != null && outline.isSet();
    }

    /** Its failure ends the process, which whoever started that can see. */
    private int followAlone(ExportRef export) {
        RunSummary summary;
        try (ProgressDisplay display = new ProgressDisplay(session.terminal(), export.name())) {
            summary = session.workbench().operations().follow(export, display);
            display.warn(summary.warningDetails());
        }
        session.print(() -> JsonLines.run(summary), () -> ResultViews.followed(summary));
        session.explain(summary);
        return summary.exitCode();
    }

    /** One that fails is started again while the others go on. */
    private void followTogether(List<ExportRef> exports) {
        session.terminal().keepRecord();
        ScheduleReport report = new ScheduleReport(session, false);
        try {
            session.workbench().schedules().follow(exports, report);
        } catch (TidemarkException e) {
            if (e.kind() != TidemarkException.Kind.STOPPED) {
                throw e;
            }
            worst = ExitCodes.STOPPED;
        }
        worst = ExitCodes.worse(worst, report.exitCode());
    }
}
