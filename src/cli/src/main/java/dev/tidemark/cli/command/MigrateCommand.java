package dev.tidemark.cli.command;

import dev.tidemark.api.Migration;
import dev.tidemark.api.RunEvent;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.TableChanges;
import java.nio.file.Path;
import picocli.CommandLine.Command;

@Command(name = "migrate", description = "Bring a table in line with changed field settings, and keep its rows.")
final class MigrateCommand extends TableChangeCommand {
    MigrateCommand(Invocation session) {
        super(session);
    }

    @Override
    Shown preview(Path file) {
        return shown(file, session.workbench().operations().previewMigration(file));
    }

    private Shown shown(Path file, Migration migration) {
        return new Shown(
                migration,
                TableChanges.headline(migration),
                TableChanges.steps(migration),
                migration.cost(),
                migration.warnings(),
                migration.applied() || migration.steps().isEmpty()
                        ? null
                        : () -> shown(file, session.workbench().operations().migrate(file, migration, this::report)));
    }

    private void report(RunEvent event) {
        if (event instanceof RunEvent.StageChanged changed) {
            session.waitingFor("Migrating: " + Figures.word(changed.stage()));
        }
    }
}
