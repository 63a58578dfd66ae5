package dev.tidemark.cli.command;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.tidemark.cli.output.HistoryView;
import dev.tidemark.cli.output.Line;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.History;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.text.JsonLines;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "runs", description = "List the runs made on this machine, newest first.")
final class RunsCommand implements Runnable {
    private final Invocation session;

    @Parameters(arity = "0..1", paramLabel = "EXPORT", description = "Only the runs of this export.")
    private @Nullable String name;

    @Option(
            names = "--limit",
            paramLabel = "N",
            converter = Limit.class,
            description = "Show at most N runs (default: 20).")
    private int limit = 20;

    RunsCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public void run() {
        History history = session.workbench().history();
        ExportRef export = name == null ? null : session.workbench().exports().find(name);
        Map<ExportRef, List<RunRecord>> byFile = export == null
                ? history.recent(limit).stream().collect(groupingBy(RunRecord::ref, LinkedHashMap::new, toList()))
                : Maps.toMap(withMembers(export), ref -> history.of(ref, limit));
        List<RunRecord> records = byFile.values().stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(RunRecord::started).reversed())
                .limit(limit)
                .toList();
        if (session.isJson()) {
            byFile.forEach((ref, runs) -> session.print(() -> json(ref, runs), List::of));
        } else if (records.isEmpty()) {
            session.terminal().note(Line.of("No runs yet."));
        } else {
            session.terminal()
                    .result(HistoryView.lines(records, session.terminal().width()));
        }
    }

    private List<ExportRef> withMembers(ExportRef export) {
        List<ExportFile> members =
                export.member() == null ? session.workbench().exports().members(export) : List.of();
        return members.isEmpty()
                ? List.of(export)
                : members.stream().map(ExportFile::ref).toList();
    }

    private static ObjectNode json(ExportRef ref, List<RunRecord> runs) {
        ObjectNode line = JsonLines.about(ref.name()).put("file", ref.file().toString());
        line.putArray("runs").addAll(runs.stream().map(JsonLines::history).toList());
        return line;
    }
}
