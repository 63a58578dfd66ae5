package dev.tidemark.api;

import java.time.Instant;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one run does differently from an ordinary one. Start from {@link #DEFAULT}. */
public final class RunOptions {
    public static final RunOptions DEFAULT = new RunOptions(null, null, null, null, EnumSet.noneOf(Flag.class));

    private enum Flag {
        RESTART,
        RELOAD,
        STAGE_ONLY,
        ALLOW_DELETES,
        NEW_HASH_KEY,
        CONFIRMED,
        SCHEDULED
    }

    private final @Nullable String since;
    private final @Nullable String until;
    private final @Nullable DateRange dates;
    private final @Nullable Instant missedSince;
    private final EnumSet<Flag> flags;

    private RunOptions(
            @Nullable String since,
            @Nullable String until,
            @Nullable DateRange dates,
            @Nullable Instant missedSince,
            EnumSet<Flag> flags) {
        this.dates = dates;
        this.missedSince = missedSince;
        this.since = since;
        this.until = until;
        this.flags = flags;
    }

    /** Widens the cursor range back to an ISO date or time (UTC unless it has an offset), or a sequence number. */
    public RunOptions withSince(@Nullable String position) {
        return new RunOptions(position, until, dates, missedSince, flags);
    }

    /** Ends the cursor range at a position, written as for {@link #withSince}, so that a backfill is bounded. */
    public RunOptions withUntil(@Nullable String position) {
        return new RunOptions(since, position, dates, missedSince, flags);
    }

    /** The day that an unload takes for {@code @run_date} and {@code {date}}, in place of today. */
    public RunOptions withDate(@Nullable LocalDate day) {
        return withDates(day == null ? null : DateRange.of(day));
    }

    /** Has an unload write each of these days into its folder, oldest first. */
    public RunOptions withDates(@Nullable DateRange days) {
        return new RunOptions(since, until, days, missedSince, flags);
    }

    /**
     * Says that the run stands for every time of its schedule after this one. An unload with a folder for each day then
     * makes up for the days that were missed. Other runs catch up by themselves.
     */
    public RunOptions withMissedSince(@Nullable Instant time) {
        return new RunOptions(since, until, dates, time, flags);
    }

    /** Discards staged work instead of resuming it. */
    public RunOptions withRestart(boolean on) {
        return with(Flag.RESTART, on);
    }

    /** Builds the table anew, and keeps the old one as a backup. */
    public RunOptions withReload(boolean on) {
        return with(Flag.RELOAD, on);
    }

    /** Stops before loading. A later run finishes the work. */
    public RunOptions withStageOnly(boolean on) {
        return with(Flag.STAGE_ONLY, on);
    }

    /** Applies deletes that wait because they are more than half of the table. */
    public RunOptions withAllowDeletes(boolean on) {
        return with(Flag.ALLOW_DELETES, on);
    }

    /** Accepts a hash key other than the one that the table was written with. It goes with a reload. */
    public RunOptions withNewHashKey(boolean on) {
        return with(Flag.NEW_HASH_KEY, on);
    }

    /**
     * Lets a reload remove from backups, for good, the values that the export masks. Without it such a reload is refused.
     * A preview of the reload has the counts among its warnings.
     */
    public RunOptions withConfirmed(boolean on) {
        return with(Flag.CONFIRMED, on);
    }

    /** Says that a schedule started the run, and no person. Such a run audits a document at most daily. */
    public RunOptions withScheduled(boolean on) {
        return with(Flag.SCHEDULED, on);
    }

    public Optional<String> since() {
        return Optional.ofNullable(since);
    }

    public Optional<String> until() {
        return Optional.ofNullable(until);
    }

    /** The first of {@link #dates}. */
    public Optional<LocalDate> date() {
        return dates().map(DateRange::first);
    }

    public Optional<DateRange> dates() {
        return Optional.ofNullable(dates);
    }

    public Optional<Instant> missedSince() {
        return Optional.ofNullable(missedSince);
    }

    public boolean restart() {
        return flags.contains(Flag.RESTART);
    }

    public boolean reload() {
        return flags.contains(Flag.RELOAD);
    }

    public boolean stageOnly() {
        return flags.contains(Flag.STAGE_ONLY);
    }

    public boolean allowDeletes() {
        return flags.contains(Flag.ALLOW_DELETES);
    }

    public boolean newHashKey() {
        return flags.contains(Flag.NEW_HASH_KEY);
    }

    public boolean confirmed() {
        return flags.contains(Flag.CONFIRMED);
    }

    public boolean scheduled() {
        return flags.contains(Flag.SCHEDULED);
    }

    private RunOptions with(Flag flag, boolean on) {
        EnumSet<Flag> changed = flags.clone();
        if (on) {
            changed.add(flag);
        } else {
            changed.remove(flag);
        }
        return new RunOptions(since, until, dates, missedSince, changed);
    }
}
