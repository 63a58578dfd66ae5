package dev.tidemark.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.api.Artifact;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.Table;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.text.Artifacts;
import dev.tidemark.workbench.text.JsonLines;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "remove", description = "List what Tidemark made for an export, and remove what you confirm.")
final class RemoveCommand implements Callable<Integer> {
    private final Invocation session;

    @Parameters(
            paramLabel = "EXPORT",
            description = "An export file, the name of one in the home, or a member such as shop.orders.")
    private String name;

    @Option(
            names = "--only",
            paramLabel = "KIND",
            split = ",",
            description = "Only these kinds: table, view, backup, state, staged or runs.")
    private List<Artifact.Kind> kinds = List.of(Artifact.Kind.values());

    @Option(names = "--yes", description = "Go ahead without asking.")
    private boolean yes;

    private boolean removedState;
    private boolean keptState;

    RemoveCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public Integer call() {
        return new NamedTables(session).each(name, this::remove, this::forgetMembers);
    }

    /** The list of a file's members goes with the state of the last of them. */
    private void forgetMembers(ExportRef file) {
        if (removedState && !keptState) {
            session.workbench().members().forget(file);
        }
    }

    private int remove(ExportRef ref) {
        String export = ref.name();
        Operations operations = session.workbench().operations();
        session.waitingFor("Looking");
        List<Artifact> found = operations.artifacts(ref).stream()
                .filter(artifact -> kinds.contains(artifact.kind()))
                .toList();
        if (!session.isJson()) {
            session.terminal().result(lines(found));
        }
        List<Artifact> removable = found.stream().filter(Artifact::removable).toList();
        if (!removable.isEmpty() && !yes && (session.isJson() || !Confirmation.isPossible())) {
            TidemarkException refusal = CommonCode.NOT_CONFIRMED.needsFix(
                    "Nothing was removed, since it was not confirmed.", "To remove all that is listed, add --yes.");
            RunSummary failed = Operations.failed(export, refusal);
            session.print(
                    () -> json(export, found, List.of())
                            .setAll(JsonLines.run(failed).retain("status", "failure")),
                    List::of);
            return session.explain(failed, refusal);
        }
        List<Artifact> chosen = removable.stream()
                .filter(artifact -> yes
                        || Confirmation.ask(
                                session.terminal(),
                                "Remove the " + Artifacts.kind(artifact) + " " + artifact.name() + "?"))
                .toList();
        List<Artifact> removed = chosen.isEmpty() ? List.of() : operations.remove(ref, chosen);
        removedState |= removed.stream().anyMatch(RemoveCommand::isState);
        keptState |= found.stream()
                .filter(RemoveCommand::isState)
                .anyMatch(state -> removed.stream().noneMatch(state::isSameAs));
        session.print(() -> json(export, found, removed), () -> List.of(Line.of(outcome(found, removed))));
        if (!removed.isEmpty()) {
            session.terminal()
                    .note(Line.of(
                            Line.Style.FAINT,
                            ref.file() + " stays. A run, a schedule or a follower makes again what it needs."));
        }
        return 0;
    }

    private static boolean isState(Artifact artifact) {
        return artifact.kind() == Artifact.Kind.STATE;
    }

    private static List<Line> lines(List<Artifact> found) {
        Table table = new Table().alignRight(2);
        found.forEach(artifact -> table.row(
                Artifacts.kind(artifact),
                artifact.name(),
                Artifacts.size(artifact),
                artifact.removable() ? "" : "stays: Tidemark did not create it"));
        return table.lines();
    }

    private static String outcome(List<Artifact> found, List<Artifact> removed) {
        return found.isEmpty()
                ? "There is nothing to remove."
                : "Removed " + removed.size() + " of " + found.size() + ".";
    }

    private static ObjectNode json(String export, List<Artifact> found, List<Artifact> removed) {
        ObjectNode line = JsonLines.about(export);
        line.putArray("artifacts")
                .addAll(found.stream()
                        .map(artifact -> JsonLines.object(artifact)
                                .put("removed", removed.stream().anyMatch(artifact::isSameAs)))
                        .toList());
        return line;
    }
}
