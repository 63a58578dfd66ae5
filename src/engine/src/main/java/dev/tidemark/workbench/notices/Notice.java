package dev.tidemark.workbench.notices;

import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunSummary;
import dev.tidemark.workbench.editing.ExportRef;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a webhook is to hear.
 *
 * @param kind the work that brought it about; null if there was none
 * @param runId empty if there is none
 * @param detail sentences that go after the headline
 */
public record Notice(
        ExportRef ref,
        Topic topic,
        PastRun.@Nullable Kind kind,
        String runId,
        String detail,
        RunSummary.@Nullable Failure failure) {

    /** The most urgent first. Each has the words that follow an export's name. */
    public enum Topic {
        FAILED("failed"),
        DIFFERS("differs from its source"),
        STALE("is stale"),
        HELD("holds a member back"),
        VANISHED("has lost a member"),
        RECOVERED("has recovered"),
        NEW_MEMBER("has a new member"),
        NEW_COLUMNS("has new columns"),
        TEST("can reach this webhook");

        final String headline;

        Topic(String headline) {
            this.headline = headline;
        }

        /** Whether it tells how the export stands, and so outdates an earlier notice that did. */
        boolean isHealth() {
            return this == FAILED || this == DIFFERS || this == STALE || this == RECOVERED;
        }
    }

    public static Notice of(ExportRef ref, Topic topic, String detail) {
        return new Notice(ref, topic, null, "", detail, null);
    }
}
