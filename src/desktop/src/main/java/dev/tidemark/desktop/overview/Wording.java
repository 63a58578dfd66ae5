package dev.tidemark.desktop.overview;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.TableStatus;
import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.text.Formats;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.text.Figures;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The words in the overview's cells. */
final class Wording {

    private Wording() {}

    static String lastCheck(ExportSummary summary, Instant now) {
        Instant time = summary.lastCheck();
        return time == null ? Formats.NONE : Formats.ago(time, now);
    }

    static String next(ExportSummary summary, Instant now) {
        Duration lag = summary.lag();
        Instant next = summary.nextRun();
        if (lag != null) {
            return lag.toMillis() < 100 ? text("overview.live") : text("overview.lag", Figures.duration(lag));
        } else if (summary.isPaused()) {
            return text("overview.paused");
        } else if (summary.isFollowed()) {
            return text("overview.notFollowed");
        }
        return next == null || !summary.canRun() ? Formats.NONE : Formats.ahead(next, now);
    }

    /** Marks an estimate, unless it is less than a cent, which is no exact figure anyway. */
    static String month(@Nullable Double dollars, boolean estimated) {
        String amount = Formats.amount(dollars);
        return estimated && amount.startsWith("$") ? text("overview.estimate", amount) : amount;
    }

    /** Why it stands as it does or, where all is well, what last went wrong. */
    static String note(ExportSummary summary, Instant now) {
        TableStatus status = summary.status();
        if (summary.reason().isEmpty() && summary.failedLately() && status != null && status.lastFailure() != null) {
            return text(
                    "overview.recovered",
                    Formats.ago(status.lastFailure().at(), now),
                    status.lastFailure().failure().problem());
        }
        return summary.reason();
    }

    static String route(ExportSummary summary) {
        ExportOutline outline = summary.export().outline();
        return outline == null ? "" : text("export.route", outline.source(), outline.destination());
    }
}
