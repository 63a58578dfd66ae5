package dev.tidemark.cli.command;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.cli.output.Line;
import dev.tidemark.workbench.schedules.Schedules;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "schedule", description = "Run and repair the home's exports at their times, until stopped.")
final class ScheduleCommand implements Callable<Integer> {
    private final Invocation session;

    @Option(names = "--once", description = "Do what is due now, and end.")
    private boolean once;

    @Option(
            names = "--service",
            hidden = true,
            paramLabel = "FILE",
            description = "Be the service that this file describes: write to the log, and end when the file changes.")
    private @Nullable Path service;

    private ScheduleCommand(Invocation session) {
        this.session = session;
    }

    static CommandLine withSubcommands(Invocation session) {
        return new CommandLine(new ScheduleCommand(session))
                .addSubcommand(new ScheduleListCommand(session))
                .addSubcommand(new ScheduleInstallCommand(session))
                .addSubcommand(new ScheduleUninstallCommand(session));
    }

    @Override
    public Integer call() {
        Schedules schedules = session.workbench().schedules();
        // Nobody is there to answer, and the question would hold up every other export.
        session.workbench().vault().askWith(name -> Optional.empty());
        ScheduleReport report = new ScheduleReport(session, !once);
        if (once) {
            schedules.once(report);
            if (report.isEmpty()) {
                session.terminal().note(Line.of("Nothing is due."));
            }
            return Thread.currentThread().isInterrupted()
                    ? TidemarkException.Kind.STOPPED.exitCode()
                    : report.exitCode();
        }
        if (service == null) {
            schedules.serve(report);
        } else {
            session.terminal().redirect(new ScheduleLog(schedules.log()));
            schedules.serveAsInstalled(service, report);
        }
        return 0;
    }
}
