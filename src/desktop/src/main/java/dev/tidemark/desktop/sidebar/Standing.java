package dev.tidemark.desktop.sidebar;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.model.Latest;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.runs.Outcome;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.workbench.editing.ExportFile;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How an export stands in the list.
 *
 * @param words empty when the time of the last run says it all
 */
record Standing(Tone tone, String words, @Nullable Instant time) {
    /** @param active its run or, with none, its follower */
    static Standing of(ExportFile export, @Nullable TrackedRun active, @Nullable Latest last, boolean overdue) {
        if (active != null) {
            return new Standing(Outcome.tone(active.status().get()), active.stateName(), null);
        } else if (export.problem() != null) {
            return new Standing(Tone.BAD, text("exports.broken"), null);
        } else if (overdue && (last == null || last.status().state() != RunState.FAILED)) {
            return new Standing(Tone.WARNING, text("exports.overdue"), null);
        } else if (last == null) {
            return new Standing(Tone.NEUTRAL, text("exports.never"), null);
        }
        RunStatus status = last.status();
        return status.state() == RunState.SUCCEEDED
                ? new Standing(Tone.GOOD, "", last.time())
                : new Standing(Outcome.tone(status), Texts.of("state", status.state()), null);
    }
}
