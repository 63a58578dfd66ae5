package dev.tidemark.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.cli.output.Line;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.members.Lineup;
import dev.tidemark.workbench.members.Member;
import dev.tidemark.workbench.members.MemberCode;
import dev.tidemark.workbench.text.JsonLines;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Says what became of a file's members before any of them is worked on. */
final class LineupReport {
    private final Invocation session;

    LineupReport(Invocation session) {
        this.session = session;
    }

    void print(ExportRef file, Lineup lineup) {
        Lineup.Search search = lineup.search();
        if (search != null && search.isFresh()) {
            session.terminal()
                    .about(file.name())
                    .note(Line.of(Line.Style.FAINT, file.name() + ": " + search.summary()));
        }
        lineup.messages().stream()
                // Such a member fails in its turn, in the same words.
                .filter(warning -> !warning.is(MemberCode.MEMBER_COLLIDES))
                .forEach(warning -> session.terminal().warn(file.name(), warning));
        lineup.members().stream().filter(member -> !member.isInPass()).forEach(this::printSkipped);
    }

    /** A program gets a line for each member, also for one that nothing is done for. */
    void printSkipped(Member member) {
        session.print(() -> json(member), List::of);
    }

    static ObjectNode json(Member member) {
        ObjectNode line = JsonLines.about(member.ref().name())
                .put("status", member.status().name().toLowerCase(Locale.ROOT))
                .put("path", member.path());
        return JsonLines.withWarnings(line, Stream.ofNullable(member.reason()).toList());
    }
}
