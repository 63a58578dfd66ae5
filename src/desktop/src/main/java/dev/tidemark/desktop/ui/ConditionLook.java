package dev.tidemark.desktop.ui;

import dev.tidemark.desktop.model.Condition;
import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.text.Texts;
import org.jspecify.annotations.Nullable;

/** How a summary looks, wherever it is shown. Work under way takes the place of the condition, but a follower hides no problem. */
public final class ConditionLook {
    private ConditionLook() {}

    public static Tone tone(Condition condition) {
        return switch (condition) {
            case INVALID, FAILED -> Tone.BAD;
            case DIFFERS, STALE, HELD -> Tone.WARNING;
            case UNFINISHED, PAUSED -> Tone.PAUSED;
            case UNCHECKED -> Tone.INFO;
            case NEVER, EMPTY, VANISHED -> Tone.NEUTRAL;
            case HEALTHY -> Tone.GOOD;
        };
    }

    public static Tone tone(ExportSummary summary) {
        ExportSummary.Work work = shownWork(summary);
        return work == null ? tone(summary.condition()) : work.queued() ? Tone.NEUTRAL : Tone.ACTIVE;
    }

    public static String word(ExportSummary summary) {
        ExportSummary.Work work = shownWork(summary);
        return work == null ? Texts.of("condition", summary.condition()) : work.state();
    }

    private static ExportSummary.@Nullable Work shownWork(ExportSummary summary) {
        ExportSummary.Work work = summary.work();
        return work != null && work.follows() && summary.condition().needsAttention() ? null : work;
    }
}
