package dev.tidemark.cli.command;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.Terminal;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.members.Lineup;
import dev.tidemark.workbench.members.Members;
import dev.tidemark.workbench.notices.Pass;
import dev.tidemark.workbench.text.ExitCodes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * A command that takes many exports, and goes on when one fails. Those that are named follow each other, and the members
 * of a file or the exports of the home go side by side. Results are printed in order either way.
 */
abstract class ExportsCommand implements Callable<Integer> {
    private record Result(int code, List<Line> lines) {}

    final Invocation session;

    @Parameters(
            paramLabel = "EXPORT",
            description = "An export file, the name of one in the home, or a member such as shop.orders.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--all", description = "Take every export in the home.")
    private boolean all;

    private int worst;
    private boolean printed;

    ExportsCommand(Invocation session) {
        this.session = session;
    }

    /**
     * Called on several threads at once.
     *
     * @return the exit code
     */
    abstract int process(ExportRef export);

    /** @return the exit code */
    int fail(String export, Throwable failure) {
        return session.fail(export, failure);
    }

    /** How a file's members are found. Only a command that writes may note them in the destination. */
    Members.Depth depth() {
        return Members.Depth.LOOK;
    }

    /** Called once all have been processed. */
    void sumUp() {}

    /** Whether results are so long that people need an empty line between them. */
    boolean isSpaced() {
        return false;
    }

    @Override
    @SuppressWarnings("try") // The pass is only held.
    public final Integer call() {
        requireNamesOrAll(names, all);
        try (Pass pass = session.workbench().notices().pass(session.terminal()::warn)) {
            if (all) {
                processHome();
            } else {
                names.stream().distinct().forEach(this::processNamed);
            }
        }
        sumUp();
        return worst;
    }

    static void requireNamesOrAll(List<String> names, boolean all) {
        if (all != names.isEmpty()) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    all ? "--all cannot be used together with names." : "No export was named.",
                    "Name export files or exports in the home, or give --all.");
        }
    }

    private void processNamed(String name) {
        try {
            processTogether(List.of(session.workbench().exports().find(name)));
        } catch (RuntimeException e) {
            worst = ExitCodes.worse(worst, fail(name, e));
        }
    }

    /** An unload may read what the exports before it have written, and those after it may change that. */
    private void processHome() {
        Exports exports = session.workbench().exports();
        List<ExportFile> files = exports.list();
        if (files.isEmpty()) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "There are no exports in " + exports.folder() + ".", "Write some with: tidemark init");
        }
        List<ExportRef> together = new ArrayList<>();
        for (ExportFile file : files) {
            if (file.outline() != null && file.outline().isUnload()) {
                processTogether(together);
                together.clear();
                processTogether(List.of(file.ref()));
            } else {
                together.add(file.ref());
            }
        }
        processTogether(together);
    }

    /** A file that cannot say what its members are fails as one. */
    private List<ExportRef> members(ExportRef ref) {
        ExportOutline outline = session.workbench().exports().describe(ref).outline();
        if (outline == null || !outline.isSet()) {
            return List.of(ref);
        }
        try {
            session.waitingFor(ref.name() + ": finding its members");
            Lineup lineup = session.workbench().members().find(ref, depth());
            new LineupReport(session).print(ref, lineup);
            return lineup.refs();
        } catch (RuntimeException e) {
            worst = ExitCodes.worse(worst, fail(ref.name(), e));
            return List.of();
        }
    }

    private void processTogether(List<ExportRef> named) {
        List<ExportRef> exports =
                named.stream().flatMap(ref -> members(ref).stream()).toList();
        boolean stopped = worst == ExitCodes.STOPPED || Thread.currentThread().isInterrupted();
        if (stopped || exports.size() == 1) {
            exports.forEach(export -> {
                space();
                worst = ExitCodes.worse(worst, attempt(export, stopped));
            });
            return;
        }
        Terminal terminal = session.terminal();
        session.workbench()
                .sideBySide()
                .each(
                        exports,
                        export -> {
                            List<Line> lines = new ArrayList<>();
                            return new Result(terminal.holdingResults(lines, () -> attempt(export, false)), lines);
                        },
                        result -> {
                            space();
                            terminal.result(result.lines());
                            worst = ExitCodes.worse(worst, result.code());
                        });
    }

    private int attempt(ExportRef export, boolean stopped) {
        try {
            return stopped || Thread.currentThread().isInterrupted()
                    ? fail(export.name(), TidemarkException.stopped())
                    : process(export);
        } catch (RuntimeException | OutOfMemoryError e) {
            return fail(export.name(), e);
        }
    }

    private void space() {
        if (printed && isSpaced() && !session.isJson()) {
            session.terminal().result(Line.EMPTY);
        }
        printed = true;
    }
}
