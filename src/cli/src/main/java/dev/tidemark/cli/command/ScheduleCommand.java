package dev.tidemark.cli.command;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.cli.output.Line;
import dev.tidemark.workbench.schedules.Schedules;
import dev.tidemark.workbench.schedules.ServiceOptions;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "schedule",
        description = "Run, repair and follow the home's exports as their schedules say, until stopped.")
final class ScheduleCommand implements Callable<Integer> {
    private final Invocation session;

    @Option(names = "--once", description = "Do what is due now, and end.")
    private boolean once;

    @Option(
            names = "--followers-only",
            description = "Keep only the exports whose schedule is follow. Another scheduler has the rest.")
    private boolean followersOnly;

    @Mixin
    private final ListenFlags listen = new ListenFlags();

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
        ServiceOptions options = new ServiceOptions(listen.address(), followersOnly);
        if (once) {
            if (followersOnly || options.listen() != null) {
                throw CommonCode.INVALID_OPTION.needsFix(
                        "--once ends when the runs have, so it takes neither --port nor --followers-only.",
                        "Leave one of them out.");
            }
            schedules.once(report);
            if (report.isEmpty()) {
                session.terminal().note(Line.of("Nothing is due."));
            }
            return Thread.currentThread().isInterrupted()
                    ? TidemarkException.Kind.STOPPED.exitCode()
                    : report.exitCode();
        }
        if (service == null) {
            schedules.serve(options, report);
        } else {
            session.terminal().redirect(new ScheduleLog(schedules.log()));
            schedules.serveAsInstalled(service, options, report);
        }
        return 0;
    }
}
