package dev.tidemark.internal.settings;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import com.google.common.base.Splitter;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/** Times that recur on a wall clock. */
public sealed interface Cadence {
    /** As it could stand in an export file. */
    String text();

    /** The first time after this one, on a clock that is never changed. */
    LocalDateTime next(LocalDateTime after);

    /** Whether the point is to run often, and not at a certain time of day. */
    boolean isHourlyOrMore();

    /**
     * The first time after this one. When daylight saving skips a time of day, it comes as the gap ends, and when it
     * repeats one, only the first counts. What runs every hour goes on through both.
     */
    default Instant next(Instant after, ZoneId zone) {
        return isHourlyOrMore() ? asTheClockShows(after, zone.getRules()) : onceEach(after, zone);
    }

    /** The mean time between runs in the coming month. */
    default Duration meanInterval() {
        LocalDateTime first = next(LocalDateTime.now(ZoneOffset.UTC));
        LocalDateTime last = next(first);
        int runs = 1;
        for (; runs < 2_000 && last.isBefore(first.plusDays(30)); runs++) {
            last = next(last);
        }
        return Duration.between(first, last).dividedBy(runs);
    }

    private Instant asTheClockShows(Instant after, ZoneRules rules) {
        ZoneOffset offset = rules.getOffset(after);
        Instant time = next(LocalDateTime.ofInstant(after, offset)).toInstant(offset);
        for (ZoneOffsetTransition change = rules.nextTransition(after);
                change != null && !time.isBefore(change.getInstant());
                change = rules.nextTransition(change.getInstant())) {
            time = next(change.getDateTimeAfter().minusSeconds(1)).toInstant(change.getOffsetAfter());
        }
        return time;
    }

    private Instant onceEach(Instant after, ZoneId zone) {
        LocalDateTime local = LocalDateTime.ofInstant(after, zone);
        while (true) {
            local = next(local);
            ZoneOffsetTransition change = zone.getRules().getTransition(local);
            Instant time = change != null && change.isGap()
                    ? change.getInstant()
                    : local.atZone(zone).toInstant();
            if (time.isAfter(after)) {
                return time;
            }
        }
    }

    /** Counted from a Monday's midnight, so that every machine arrives at the same times, and at round ones. */
    record Every(Duration interval) implements Cadence {
        private static final LocalDateTime ORIGIN = LocalDateTime.of(2001, 1, 1, 0, 0);

        @Override
        public String text() {
            return "every " + Units.writeDuration(interval);
        }

        @Override
        public LocalDateTime next(LocalDateTime after) {
            long passed = Math.floorDiv(Duration.between(ORIGIN, after).toSeconds(), interval.toSeconds());
            return ORIGIN.plus(interval.multipliedBy(passed + 1));
        }

        @Override
        public boolean isHourlyOrMore() {
            return interval.compareTo(Duration.ofHours(1)) <= 0;
        }
    }

    /** @param text five fields with one space between them */
    record Cron(String text) implements Cadence {
        private static final CronParser PARSER =
                new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));

        /** The library is asked in UTC, since it drops a time that daylight saving skips. */
        @Override
        public LocalDateTime next(LocalDateTime after) {
            // To the library the name is 7, with which no range can start.
            return ExecutionTime.forCron(PARSER.parse(text.replace("SUN-", "0-")))
                    .nextExecution(after.truncatedTo(ChronoUnit.SECONDS).atZone(ZoneOffset.UTC))
                    .orElseThrow(() -> new IllegalArgumentException("No such day ever comes."))
                    .toLocalDateTime();
        }

        @Override
        public boolean isHourlyOrMore() {
            return Splitter.on(' ').splitToList(text).get(1).matches("\\*(/1)?|0-23");
        }
    }
}
