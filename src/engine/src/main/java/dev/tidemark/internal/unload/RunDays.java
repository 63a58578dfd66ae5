package dev.tidemark.internal.unload;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.DateRange;
import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.settings.DatePlaceholders;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.support.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The days for which one run unloads.
 *
 * @param days in the order of writing
 * @param givenUp days that the schedule missed and that the run does not make up for, oldest first
 * @param dependsOnDate whether the day decides which rows are selected, so that a past day can be unloaded at all
 */
public record RunDays(List<Day> days, List<LocalDate> givenUp, boolean dependsOnDate) {
    /** Each day is a query that is billed, and nobody has asked for these. */
    static final int MOST_MADE_UP = 7;

    /** Keeps a slip in the year from being billed for a decade. */
    private static final int MOST_DAYS = 366;

    /**
     * @param missed whether its time has passed without a run
     * @param keepFinished whether a finished folder is skipped, in place of what the mode would do
     */
    record Day(LocalDate date, boolean missed, boolean keepFinished) {}

    public static RunDays of(Unload unload, RunOptions options, boolean dependsOnDate, Instant now) {
        LocalDate today = dayOf(unload, now);
        if (options.dates().isPresent()) {
            return new RunDays(chosen(unload, options.dates().get(), dependsOnDate, today), List.of(), dependsOnDate);
        }
        List<LocalDate> due = options.missedSince()
                .filter(since -> hasFolderPerDay(unload))
                .map(since -> scheduled(unload, since, now))
                .orElse(List.of());
        if (due.isEmpty() || !dependsOnDate) {
            return new RunDays(
                    List.of(new Day(today, false, false)),
                    due.stream().filter(today::isAfter).toList(),
                    dependsOnDate);
        }
        // Newest first, so that an old day which fails each time never holds up the current one.
        int oldest = Math.max(0, due.size() - 1 - MOST_MADE_UP);
        List<Day> days = new ArrayList<>();
        for (LocalDate date : Lists.reverse(due.subList(oldest, due.size()))) {
            boolean earlier = !days.isEmpty();
            days.add(new Day(date, date.isBefore(today), earlier || (due.size() > 1 && !replaces(unload))));
        }
        return new RunDays(days, due.subList(0, oldest), true);
    }

    /** The same on every machine, so that a laptop and a server agree on the day's folder. */
    public static LocalDate dayOf(Unload unload, Instant time) {
        return LocalDate.ofInstant(time, zone(unload));
    }

    public LocalDate first() {
        return days.get(0).date();
    }

    private static List<Day> chosen(Unload unload, DateRange range, boolean dependsOnDate, LocalDate today) {
        if (range.length() == 1) {
            return List.of(new Day(range.first(), false, false));
        } else if (!hasFolderPerDay(unload)) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "Every day of " + range + " would go into the same folder.",
                    "Put {date} into the destination's uri.");
        } else if (!dependsOnDate) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "Every day of " + range + " would get the same rows.", "Use @run_date in the query or the filter.");
        } else if (range.length() > MOST_DAYS) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "The range " + range + " has " + Words.count(range.length(), "day")
                            + ", and each is billed by itself.",
                    "Unload at most " + MOST_DAYS + " days in one run.");
        } else if (range.last().isAfter(today)) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "The range " + range + " holds days that have not begun, whose folders would look finished.",
                    "End it at " + today + " or earlier.");
        }
        return range.first()
                .datesUntil(range.last().plusDays(1))
                .map(date -> new Day(date, false, !replaces(unload)))
                .toList();
    }

    /** The days on which the schedule had a time after {@code since}, up to now. */
    private static List<LocalDate> scheduled(Unload unload, Instant since, Instant now) {
        Schedule schedule = unload.unattended().schedule();
        Cadence cadence = schedule == null ? null : schedule.run();
        if (schedule == null || cadence == null) {
            return List.of();
        }
        List<LocalDate> days = new ArrayList<>();
        Instant time = cadence.next(Comparators.max(since, now.minus(Duration.ofDays(MOST_DAYS))), schedule.zoneHere());
        while (!time.isAfter(now)) {
            LocalDate day = dayOf(unload, time);
            days.add(day);
            Instant endOfDay =
                    day.plusDays(1).atStartOfDay(zone(unload)).toInstant().minusNanos(1);
            time = cadence.next(endOfDay, schedule.zoneHere());
        }
        return days;
    }

    private static ZoneId zone(Unload unload) {
        return Optional.ofNullable(unload.unattended().schedule())
                .map(Schedule::zone)
                .orElse(ZoneOffset.UTC);
    }

    private static boolean hasFolderPerDay(Unload unload) {
        return DatePlaceholders.occurIn(unload.target().place().address());
    }

    private static boolean replaces(Unload unload) {
        return unload.target().mode() == Unload.Mode.REPLACE;
    }
}
