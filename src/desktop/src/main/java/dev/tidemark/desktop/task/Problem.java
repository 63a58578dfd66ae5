package dev.tidemark.desktop.task;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.workbench.text.Faults;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A failure as the window shows it.
 *
 * @param isTransient whether trying again may help, with nothing fixed
 */
public record Problem(String cause, String remedy, boolean isTransient, List<Remedy> remedies) {
    private static final Logger LOG = LoggerFactory.getLogger(Problem.class);

    public Problem(String cause, String remedy, boolean isTransient) {
        this(cause, remedy, isTransient, List.of());
    }

    public static Problem of(Throwable failure) {
        LOG.debug("Work for the window failed", failure);
        return of(RunSummary.Failure.of(Faults.unexpected(failure)));
    }

    public static Problem of(RunSummary.Failure failure) {
        return new Problem(
                failure.problem(),
                failure.remedy(),
                failure.kind() != TidemarkException.Kind.NEEDS_FIX,
                SettingRemedies.addedTo(failure.remedies(), failure.code()));
    }
}
