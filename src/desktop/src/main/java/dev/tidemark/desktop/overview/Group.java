package dev.tidemark.desktop.overview;

import dev.tidemark.desktop.model.Condition;
import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.ui.Tone;

/** The tiles above the table, each of which filters it. */
enum Group {
    ALL,
    ATTENTION,
    FAILED_LATELY,
    HEALTHY;

    boolean has(ExportSummary summary) {
        return switch (this) {
            case ALL -> true;
            case ATTENTION -> summary.condition().needsAttention();
            case FAILED_LATELY -> summary.failedLately();
            case HEALTHY -> summary.condition() == Condition.HEALTHY;
        };
    }

    Tone tone(long count) {
        return count == 0
                ? Tone.NEUTRAL
                : switch (this) {
                    case ALL -> Tone.NEUTRAL;
                    case ATTENTION -> Tone.WARNING;
                    case FAILED_LATELY -> Tone.BAD;
                    case HEALTHY -> Tone.GOOD;
                };
    }
}
