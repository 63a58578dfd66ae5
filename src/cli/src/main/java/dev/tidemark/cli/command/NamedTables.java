package dev.tidemark.cli.command;

import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.members.Lineup;
import dev.tidemark.workbench.members.Member;
import dev.tidemark.workbench.text.ExitCodes;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** Does a command's work for the export that was named, or in turn for each member that has a table. */
final class NamedTables {
    private final Invocation session;

    NamedTables(Invocation session) {
        this.session = session;
    }

    /** @return the exit code, here and below */
    int each(String name, ToIntFunction<ExportRef> work) {
        return each(name, work, file -> {});
    }

    /** @param afterAll is given a file of many once the work has succeeded for all its members */
    int each(String name, ToIntFunction<ExportRef> work, Consumer<ExportRef> afterAll) {
        return whole(name, named -> {
            ExportOutline outline =
                    session.workbench().exports().describe(named).outline();
            if (outline == null || !outline.isSet()) {
                return work.applyAsInt(named);
            }
            int worst = 0;
            for (ExportRef member : withTables(named)) {
                if (worst != ExitCodes.STOPPED) {
                    worst = ExitCodes.worse(worst, attempt(member, work));
                }
            }
            if (worst == 0) {
                afterAll.accept(named);
            }
            return worst;
        });
    }

    /** Does the work once, also for a file of many. */
    int whole(String name, ToIntFunction<ExportRef> work) {
        try {
            return attempt(session.workbench().exports().find(name), work);
        } catch (RuntimeException e) {
            return session.fail(name, e);
        }
    }

    /** Before its first pass a file has no roster, but its members may have the tables of single exports. */
    private List<ExportRef> withTables(ExportRef file) {
        session.waitingFor(file.name() + ": finding its members");
        Lineup recalled = session.workbench().members().recall(file);
        Lineup lineup =
                recalled.members().isEmpty() ? session.workbench().members().look(file) : recalled;
        List<Member> without = lineup.members().stream()
                .filter(member -> member.status() == Member.Status.HELD || member.status() == Member.Status.EMPTY)
                .toList();
        without.forEach(new LineupReport(session)::printSkipped);
        return lineup.members().stream()
                .filter(member -> !without.contains(member))
                .map(Member::ref)
                .toList();
    }

    private int attempt(ExportRef ref, ToIntFunction<ExportRef> work) {
        try {
            return work.applyAsInt(ref);
        } catch (RuntimeException e) {
            return session.fail(ref.name(), e);
        }
    }
}
