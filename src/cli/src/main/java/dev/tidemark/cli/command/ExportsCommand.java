package dev.tidemark.cli.command;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.text.ExitCodes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that works through exports one after the other, and goes on when one fails. */
abstract class ExportsCommand implements Callable<Integer> {

    final Invocation session;

    @Parameters(paramLabel = "EXPORT", description = "An export file, or the name of one in the home.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--all", description = "Take every export in the home.")
    private boolean all;

    ExportsCommand(Invocation session) {
        this.session = session;
    }

    /** @return the exit code */
    abstract int process(ExportRef export);

    /** @return the exit code */
    int fail(String export, Throwable failure) {
        return session.fail(export, failure);
    }

    @Override
    public final Integer call() {
        int worst = 0;
        for (String name : chosen()) {
            int code = attempt(
                    name, worst == ExitCodes.STOPPED || Thread.currentThread().isInterrupted());
            worst = ExitCodes.worse(worst, code);
        }
        return worst;
    }

    private int attempt(String name, boolean stopped) {
        String export = name;
        try {
            ExportRef ref = session.workbench().exports().find(name);
            export = ref.name();
            return stopped ? fail(export, TidemarkException.stopped()) : process(ref);
        } catch (RuntimeException | OutOfMemoryError e) {
            return fail(export, e);
        }
    }

    private List<String> chosen() {
        if (all != names.isEmpty()) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    all ? "--all cannot be used together with names." : "No export was named.",
                    "Name export files or exports in the home, or give --all.");
        } else if (!all) {
            return names.stream().distinct().toList();
        }
        Exports exports = session.workbench().exports();
        List<ExportFile> files = exports.list();
        if (files.isEmpty()) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "There are no exports in " + exports.folder() + ".", "Write some with: tidemark init");
        }
        return files.stream().map(file -> file.ref().file().toString()).toList();
    }
}
