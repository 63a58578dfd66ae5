package dev.tidemark.internal.deploy;

import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.settings.Schedule;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/**
 * One line of a schedule, as Cloud Scheduler and Airflow take it.
 *
 * @param arguments Tidemark's. The job's home has one export, so they need not name it
 */
record Trigger(String kind, String cron, String zone, List<String> arguments) {
    static List<Trigger> of(Schedule schedule) {
        String zone = name(schedule.zoneHere());
        List<Trigger> triggers = new ArrayList<>();
        if (schedule.run() != null) {
            triggers.add(new Trigger("run", cron(schedule.run()), zone, List.of("run", "--all")));
        }
        if (schedule.repair() != null) {
            triggers.add(new Trigger("repair", cron(schedule.repair()), zone, List.of("verify", "--repair", "--all")));
        }
        return triggers;
    }

    private static String cron(Cadence cadence) {
        if (!(cadence instanceof Cadence.Every every)) {
            return cadence.text();
        }
        Duration interval = every.interval();
        if (divides(interval, Duration.ofMinutes(1), 60)) {
            return "*/" + interval.toMinutes() + " * * * *";
        } else if (divides(interval, Duration.ofHours(1), 24)) {
            return "0 */" + interval.toHours() + " * * *";
        } else if (interval.equals(Duration.ofDays(1))) {
            return "0 0 * * *";
        } else if (interval.equals(Duration.ofDays(7))) {
            return "0 0 * * 1";
        }
        throw DeployCode.NOT_DEPLOYABLE.needsFix(
                "No cron expression means \"" + cadence.text() + "\", and the cloud's schedulers need one.",
                "Write one, or an interval that divides an hour or a day.");
    }

    /** Whether the interval is whole units, and fits into so many of them more than once and with no rest. */
    private static boolean divides(Duration interval, Duration unit, int units) {
        long count = interval.dividedBy(unit);
        return unit.multipliedBy(count).equals(interval) && count < units && units % count == 0;
    }

    private static String name(ZoneId zone) {
        if (zone.normalized().equals(ZoneOffset.UTC)) {
            return "Etc/UTC";
        } else if (!ZoneId.getAvailableZoneIds().contains(zone.getId())) {
            throw DeployCode.NOT_DEPLOYABLE.needsFix(
                    "The cloud's schedulers do not take the time zone " + zone + ".",
                    "Set schedule.zone to a name such as Europe/Berlin.");
        }
        return zone.getId();
    }
}
