package dev.tidemark.cli.command;

import dev.tidemark.api.Preview;
import dev.tidemark.cli.output.PreviewView;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.text.JsonLines;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "preview", description = "Show what a run would do, and write nothing.")
final class PreviewCommand extends ExportsCommand {
    @Mixin
    private final PlanFlags plan = new PlanFlags();

    PreviewCommand(Invocation session) {
        super(session);
    }

    @Override
    boolean isSpaced() {
        return true;
    }

    @Override
    int process(ExportRef export) {
        Exports exports = session.workbench().exports();
        String text = exports.read(export);
        session.waitingFor(export.name() + ": planning");
        Preview preview = session.workbench().operations().preview(export, text, plan.options());
        ExportOutline outline = exports.validate(export, text);

        session.print(
                () -> JsonLines.object(preview),
                () -> new PreviewView(preview, outline).lines(session.terminal().width()));
        preview.warningDetails().forEach(warning -> session.terminal().warn(preview.export(), warning));
        return 0;
    }
}
