package dev.tidemark.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.api.Warning;
import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.ProgressDisplay;
import dev.tidemark.cli.output.ResultViews;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.schedules.Schedules;
import dev.tidemark.workbench.text.ExitCodes;
import dev.tidemark.workbench.text.JsonLines;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Says what a scheduler does, in the words of {@code run} and {@code verify}. */
final class ScheduleReport implements Schedules.Listener {
    private final Invocation session;
    private final boolean announces;
    private final Set<Integer> exitCodes = ConcurrentHashMap.newKeySet();

    /** @param announces whether to tell of each schedule as it is found */
    ScheduleReport(Invocation session, boolean announces) {
        this.session = session;
        this.announces = announces;
    }

    boolean isEmpty() {
        return exitCodes.isEmpty();
    }

    int exitCode() {
        return exitCodes.stream().reduce(0, ExitCodes::worse);
    }

    @Override
    public void began() {
        session.terminal().keepRecord();
        if (announces) {
            session.terminal()
                    .note(Line.of("Keeping the schedules of the exports in "
                            + session.workbench().exports().folder() + "."));
        }
    }

    @Override
    public Schedules.Watcher started(ExportRef ref, RunRecord.Kind kind) {
        ExportOutline outline = session.workbench().exports().describe(ref).outline();
        return new Watcher(ref.name(), kind, outline != null && outline.isUnload());
    }

    @Override
    public void found(ExportRef ref) {
        if (announces) {
            session.workbench()
                    .schedules()
                    .status(ref, null)
                    .ifPresent(status -> session.terminal()
                            .about(status.export())
                            .note(Line.of(ScheduleListCommand.sentence(status))));
        }
    }

    @Override
    public void waiting(ExportRef ref, RunRecord other) {
        exitCodes.add(TidemarkException.Kind.SUPERSEDED.exitCode());
        String what = other.kind() == RunRecord.Kind.REPAIR ? "repairing" : "running";
        session.terminal()
                .about(other.export())
                .note(Line.of(other.export() + ": due, but another process is " + what + " it."));
    }

    @Override
    public void report(TidemarkException failure) {
        exitCodes.add(failure.kind().exitCode());
        session.terminal().fail(RunSummary.Failure.of(failure));
    }

    @Override
    public void warn(ExportRef file, Warning news) {
        session.terminal().about(file.name()).warn(file.name(), news);
    }

    @Override
    public void warn(Warning undelivered) {
        session.terminal().warn(undelivered);
    }

    @Override
    public void listening(URI address) {
        session.terminal().note(Line.of("Answering " + address + "/healthz and " + address + "/metrics"));
    }

    private final class Watcher implements Schedules.Watcher {
        private final RunRecord.Kind kind;
        private final boolean unload;
        private final ProgressDisplay display;

        Watcher(String export, RunRecord.Kind kind, boolean unload) {
            this.kind = kind;
            this.unload = unload;
            this.display = new ProgressDisplay(session.terminal(), export, unload);
        }

        @Override
        public void accept(RunEvent event) {
            display.accept(event);
        }

        @Override
        public void ended(RunSummary run) {
            List<Line> lines = kind == RunRecord.Kind.FOLLOW
                    ? ResultViews.followed(run)
                    : run.failure() != null
                            ? display.compared().map(ResultViews::verification).orElse(List.of())
                            : unload ? ResultViews.unload(run) : ResultViews.run(run);
            display.warn(run.warningDetails());
            end(run.exitCode(), JsonLines.run(run), lines);
            session.explain(run);
        }

        @Override
        public void ended(VerifySummary repair) {
            display.end(repair);
            end(
                    repair.consistent() ? 0 : ExitCodes.DIFFERS,
                    JsonLines.object(repair),
                    ResultViews.verification(repair));
        }

        private void end(int exitCode, ObjectNode json, List<Line> lines) {
            exitCodes.add(exitCode);
            display.close();
            session.print(
                    () -> json.set("kind", JsonLines.value(kind)),
                    () -> lines.stream().map(session.terminal()::timed).toList());
        }
    }
}
