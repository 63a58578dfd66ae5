package dev.tidemark.spark;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import dev.tidemark.api.RunEvent;
import dev.tidemark.internal.support.Words;
import dev.tidemark.workbench.text.Flags;
import java.io.PrintStream;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/** Progress as plain lines, which show whatever level Spark's own log is set to. */
final class Log implements Consumer<RunEvent> {
    private final String export;
    private final PrintStream out;
    private final Set<Integer> staged = new HashSet<>();
    private final Set<String> warnings = new HashSet<>();
    private int batches;

    Log(String export, PrintStream out) {
        this.export = export;
        this.out = out;
    }

    static void trace(Throwable failure) {
        System.err.print(Throwables.getStackTraceAsString(failure));
    }

    @Override
    public void accept(RunEvent event) {
        if (event instanceof RunEvent.StageChanged change) {
            line(change.stage().name().toLowerCase(Locale.ROOT));
        } else if (event instanceof RunEvent.Planned plan) {
            batches = plan.batches().size();
            staged.clear();
            line((plan.resumed() ? "resuming " : "planned ") + Words.count(plan.documents(), "row") + " in "
                    + Words.count(batches, "part"));
        } else if (event instanceof RunEvent.BatchChanged batch) {
            if (batch.stage().compareTo(RunEvent.BatchStage.STAGED) >= 0 && staged.add(batch.batch())) {
                line(staged.size() + " of " + batches + " read: part " + batch.batch() + " has "
                        + Words.count(batch.rows(), "row"));
            }
        } else if (event instanceof RunEvent.Retrying retry) {
            line("trying again: " + retry.problem());
        } else if (event instanceof RunEvent.Warned warning) {
            warn(Flags.message(warning.warning()));
        }
    }

    void warn(String message) {
        if (warnings.add(message)) {
            line("warning: " + message);
        }
    }

    /** A message can quote a document, whose text must not forge a line. */
    void line(String text) {
        out.println(CharMatcher.javaIsoControl().replaceFrom("tidemark " + export + ": " + text, ' '));
    }
}
