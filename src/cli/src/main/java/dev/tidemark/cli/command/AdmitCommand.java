package dev.tidemark.cli.command;

import dev.tidemark.cli.output.Line;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.members.Member;
import dev.tidemark.workbench.text.ExitCodes;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "admit", description = "Consent to collections that a file of many holds back.")
final class AdmitCommand implements Callable<Integer> {
    private final Invocation session;

    @Parameters(
            arity = "1..*",
            paramLabel = "EXPORT",
            description = "A member such as shop.orders, or a file for all that its runs have reported as held.")
    private List<String> names = List.of();

    AdmitCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public Integer call() {
        return names.stream()
                .mapToInt(name -> new NamedTables(session).whole(name, this::admit))
                .reduce(0, ExitCodes::worse);
    }

    private int admit(ExportRef ref) {
        List<Member> admitted = session.workbench().members().admit(ref).members();
        admitted.forEach(member -> session.print(
                () -> LineupReport.json(member),
                () -> List.of(
                        Line.of(Line.Style.STRONG, member.ref().name()).and(": admitted. The next run exports it."))));
        if (admitted.isEmpty()) {
            session.terminal().note(Line.of(ref.name() + ": nothing is held."));
        }
        return 0;
    }
}
