package dev.tidemark.desktop.model;

import dev.tidemark.api.Preview;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds reloads that did not finish. The engine shows their staged work only to those who ask for a reload again. */
public final class Reloads {
    private static final Logger LOG = LoggerFactory.getLogger(Reloads.class);

    /** Enough to see past the verifications that were made since. */
    private static final int RECENT = 20;

    private Reloads() {}

    public static boolean isUnfinished(RunRecord run) {
        return run.options().reload() && RunState.of(run).isUnfinished();
    }

    /** The plan that Resume goes on with, if the export's last run was a reload whose work is still staged. Blocks. */
    static Optional<Preview> waiting(Workbench workbench, OpenExport export) {
        try {
            return options(workbench, export.ref())
                    .map(options -> workbench.operations().preview(export.ref(), export.text(), options))
                    .filter(Preview::resumes);
        } catch (TidemarkException e) {
            if (e.kind() != TidemarkException.Kind.NEEDS_FIX) {
                throw e;
            }
            // What stops a reload need not stop an ordinary run, whose preview tells if it does.
            return Optional.empty();
        }
    }

    private static Optional<RunOptions> options(Workbench workbench, ExportRef ref) {
        try {
            return workbench.history().of(ref, RECENT).stream()
                    .filter(run -> run.kind() == RunRecord.Kind.RUN)
                    .findFirst()
                    .filter(Reloads::isUnfinished)
                    .map(run -> run.options().toRunOptions());
        } catch (TidemarkException e) {
            LOG.debug("Previewing without the history", e);
            return Optional.empty();
        }
    }
}
