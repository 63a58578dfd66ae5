package dev.tidemark.cli.command;

import dev.tidemark.api.Erasure;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.text.TableChanges;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "erase", description = "Remove every stored value of some documents, history and backups included.")
final class EraseCommand extends TableChangeCommand {
    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "KEY",
            description = "A document's key, as the column _key has it.")
    private List<String> keys = List.of();

    EraseCommand(Invocation session) {
        super(session);
    }

    @Override
    Shown preview(ExportRef ref) {
        return shown(ref, session.workbench().operations().previewErasure(ref, keys));
    }

    /** It goes ahead also where no row was found, since a follower or the list of documents apart may hold the keys. */
    private Shown shown(ExportRef ref, Erasure erasure) {
        return new Shown(
                erasure,
                TableChanges.headline(erasure),
                TableChanges.steps(erasure),
                erasure.cost(),
                erasure.warnings(),
                erasure.applied()
                        ? null
                        : () -> shown(ref, session.workbench().operations().erase(ref, keys)));
    }
}
