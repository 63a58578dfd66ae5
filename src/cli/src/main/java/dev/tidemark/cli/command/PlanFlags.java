package dev.tidemark.cli.command;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.DateRange;
import dev.tidemark.api.RunOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that change a run's plan, and so its preview. */
final class PlanFlags {
    @Option(
            names = "--since",
            paramLabel = "T",
            description = "Read again from T: an ISO date or time (UTC unless it has an offset), or a sequence number.")
    private @Nullable String since;

    @Option(names = "--until", paramLabel = "T", description = "Read only up to T, which is written as for --since.")
    private @Nullable String until;

    @Option(
            names = "--date",
            paramLabel = "DAY",
            description = "For an unload: the day to take in place of today, or FIRST..LAST.")
    private @Nullable String date;

    @Option(names = "--restart", description = "Discard staged work instead of resuming it.")
    private boolean restart;

    @Option(names = "--reload", description = "Build the table anew, and keep the old one as a backup.")
    private boolean reload;

    @Option(names = "--new-hash-key", description = "With --reload: accept a hash key other than the table's.")
    private boolean newHashKey;

    RunOptions options() {
        if (newHashKey && !reload) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "--new-hash-key goes with --reload, since every hash in the table changes.",
                    "Give both, or neither.");
        }
        return RunOptions.DEFAULT
                .withSince(since)
                .withUntil(until)
                .withDates(date == null ? null : DateRange.parse(date))
                .withRestart(restart)
                .withReload(reload)
                .withNewHashKey(newHashKey);
    }
}
