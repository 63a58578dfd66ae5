package dev.tidemark.cli.command;

import dev.tidemark.cli.output.Line;
import dev.tidemark.workbench.schedules.Schedules;
import dev.tidemark.workbench.text.JsonLines;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "uninstall", description = "Stop the installed scheduler and remove it. The exports stay.")
final class ScheduleUninstallCommand implements Runnable {
    private record Uninstalled(boolean installed, String manager, boolean removed) {}

    private final Invocation session;

    ScheduleUninstallCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public void run() {
        Schedules schedules = session.workbench().schedules();
        session.waitingFor("Asking " + schedules.manager());
        boolean removed = schedules.uninstall();
        session.print(
                () -> JsonLines.object(new Uninstalled(false, schedules.manager(), removed)),
                () -> List.of(
                        removed
                                ? Line.of(Line.Style.GOOD, "✓")
                                        .and(" The scheduler is removed from " + schedules.manager() + ".")
                                : Line.of("No scheduler is installed for "
                                        + session.workbench().home() + ".")));
    }
}
