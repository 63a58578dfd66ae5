package dev.tidemark.cli.command;

import dev.tidemark.cli.output.Line;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.text.JsonLines;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "test-webhook", description = "Send a test message to an export's webhook, and call its heartbeat.")
final class TestWebhookCommand implements Runnable {
    private final Invocation session;

    @Parameters(paramLabel = "EXPORT", description = "An export file, or the name of one in the home.")
    private String name;

    TestWebhookCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public void run() {
        ExportRef export = session.workbench().exports().find(name);
        List<String> reached = session.workbench().statuses().testWebhook(export);
        session.print(
                () -> JsonLines.about(export.name()).set("reached", JsonLines.value(reached)),
                () -> reached.stream()
                        .map(key -> Line.of(Line.Style.GOOD, "✓")
                                .and(" The " + key + " of " + export.name() + " has answered."))
                        .toList());
    }
}
