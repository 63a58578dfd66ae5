package dev.tidemark.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Health;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.cli.output.StatusView;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.members.Lineup;
import dev.tidemark.workbench.members.Members;
import dev.tidemark.workbench.status.Statuses;
import dev.tidemark.workbench.text.ExitCodes;
import dev.tidemark.workbench.text.JsonLines;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(name = "status", description = "Tell how fresh and how right the tables are, from any machine and for free.")
final class StatusCommand implements Callable<Integer> {
    private final Invocation session;

    @Parameters(
            paramLabel = "EXPORT",
            description = "An export file, the name of one in the home, or a member. Left out: all in the home.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--max-age",
            paramLabel = "D",
            converter = Age.class,
            description = "Call a table stale if its last check is older, such as 2h (default: by its schedule).")
    private @Nullable Duration maxAge;

    @Option(names = "--notify", description = "Also tell each export's webhook of a change in its health.")
    private boolean notify;

    @Option(names = "--all", description = "Take every export in the home, as with no names.")
    private boolean all;

    StatusCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public Integer call() {
        if (all && !names.isEmpty()) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "--all cannot be used together with names.", "Leave one of them out.");
        }
        session.waitingFor("Reading the destinations");
        List<ExportRef> tables = tables();
        Statuses statuses = session.workbench().statuses();
        List<TableStatus> found = notify
                ? statuses.readAndNotify(tables, maxAge, session.terminal()::warn)
                : statuses.read(tables, maxAge, (ref, status) -> {});
        if (session.isJson()) {
            found.forEach(status -> session.print(() -> json(status), List::of));
        } else {
            session.terminal().result(StatusView.lines(found, session.terminal().width()));
        }
        return found.stream().allMatch(status -> status.health() == Health.OK) ? 0 : ExitCodes.DIFFERS;
    }

    private List<ExportRef> tables() {
        Exports exports = session.workbench().exports();
        List<ExportRef> files = names.isEmpty()
                ? exports.list().stream()
                        .filter(file ->
                                file.outline() == null || !file.outline().isUnload())
                        .map(ExportFile::ref)
                        .toList()
                : names.stream().map(exports::find).distinct().toList();
        if (files.isEmpty()) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "No export in " + exports.folder() + " has a table.",
                    "Name an export file, or write some with: tidemark init");
        }
        return files.stream().flatMap(ref -> members(ref).stream()).distinct().toList();
    }

    /** A file with no members to show stands for itself, and its status says why. */
    private List<ExportRef> members(ExportRef ref) {
        Members members = session.workbench().members();
        ExportRef file = ExportRef.of(ref.file());
        Lineup lineup;
        try {
            lineup = members.recall(file);
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            return List.of(ref);
        }
        if (ref.member() != null || lineup.refs().isEmpty()) {
            return List.of(ref);
        }
        lineup.members().stream()
                .filter(member -> !member.isInPass())
                .flatMap(member -> Stream.ofNullable(member.reason()))
                .forEach(reason -> session.terminal().warn(file.name(), reason));
        return lineup.refs();
    }

    private static ObjectNode json(TableStatus status) {
        ObjectNode line = JsonLines.object(status);
        line.set("lagSeconds", line.remove("lag"));
        line.withArrayProperty("runs")
                .forEach(run -> ((ObjectNode) run).set("seconds", ((ObjectNode) run).remove("elapsed")));
        return line;
    }

    static final class Age implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            try {
                return Statuses.age(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }
}
