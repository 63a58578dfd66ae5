package dev.tidemark.cli.command;

import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.Table;
import dev.tidemark.workbench.schedules.Schedules;
import dev.tidemark.workbench.text.JsonLines;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "install", description = "Have systemd, launchd or Task Scheduler keep the scheduler running.")
final class ScheduleInstallCommand implements Runnable {
    private record Installed(boolean installed, String manager, Path file, Path log, List<String> notes) {}

    private final Invocation session;

    @Mixin
    private final ListenFlags listen = new ListenFlags();

    ScheduleInstallCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public void run() {
        Schedules schedules = session.workbench().schedules();
        session.waitingFor("Asking " + schedules.manager());
        List<String> notes = schedules.install(listen.arguments().toArray(String[]::new));
        Installed done = new Installed(true, schedules.manager(), schedules.serviceFile(), schedules.log(), notes);
        session.print(() -> JsonLines.object(done), () -> lines(done));
        notes.forEach(note -> session.terminal().note(Line.of(note)));
    }

    private static List<Line> lines(Installed done) {
        List<Line> lines = new ArrayList<>();
        lines.add(Line.of(Line.Style.GOOD, "✓").and(" The scheduler is installed with " + done.manager() + "."));
        lines.addAll(new Table()
                .indented()
                .row("Service", done.file().toString())
                .row("Log", done.log().toString())
                .lines());
        return lines;
    }
}
