package dev.tidemark.cli.command;

import dev.tidemark.api.Migration;
import dev.tidemark.api.RunEvent;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.TableChanges;
import picocli.CommandLine.Command;

@Command(name = "migrate", description = "Bring a table in line with changed field settings, and keep its rows.")
final class MigrateCommand extends TableChangeCommand {
    MigrateCommand(Invocation session) {
        super(session);
    }

    @Override
    Shown preview(ExportRef ref) {
        return shown(ref, session.workbench().operations().previewMigration(ref));
    }

    private Shown shown(ExportRef ref, Migration migration) {
        return new Shown(
                migration,
                TableChanges.headline(migration),
                TableChanges.steps(migration),
                migration.cost(),
                migration.warnings(),
                migration.applied() || migration.steps().isEmpty()
                        ? null
                        : () -> shown(ref, session.workbench().operations().migrate(ref, migration, this::report)));
    }

    private void report(RunEvent event) {
        if (event instanceof RunEvent.StageChanged changed) {
            session.waitingFor("Migrating: " + Figures.word(changed.stage()));
        }
    }
}
