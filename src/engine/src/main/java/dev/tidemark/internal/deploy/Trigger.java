package dev.tidemark.internal.deploy;

import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.settings.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One line of a schedule, as Cloud Scheduler and Airflow take it.
 *
 * @param arguments Tidemark's. The job's home has only what was deployed, so only unloads beside other work are named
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

    /** One trigger for all, since several that fire together would each do all that is due. */
    static Trigger ofWhatIsDue(List<Schedule> schedules) {
        List<String> arguments = List.of("schedule", "--once");
        List<Trigger> each = schedules.stream()
                .flatMap(schedule -> of(schedule).stream())
                .map(trigger -> new Trigger("schedule", trigger.cron(), trigger.zone(), arguments))
                .distinct()
                .toList();
        if (each.size() == 1) {
            return each.get(0);
        }
        String minutes = each.stream()
                .flatMap(Trigger::minutes)
                .distinct()
                .sorted()
                .map(String::valueOf)
                .collect(joining(","));
        return new Trigger("schedule", minutes + " * * * *", name(ZoneOffset.UTC), arguments);
    }

    static Trigger ofUnloads(List<Workload.Part> unloads) {
        List<String> names = unloads.stream().map(part -> part.job().name()).toList();
        List<Trigger> each = unloads.stream()
                .flatMap(Workload.Part::schedules)
                .flatMap(schedule -> of(schedule).stream())
                .distinct()
                .toList();
        if (each.size() > 1) {
            throw DeployCode.NOT_DEPLOYABLE.needsFix(
                    "The unloads " + String.join(", ", names)
                            + " have different schedules, and a job has one trigger for them all.",
                    "Give them one schedule, or deploy those of each schedule under a name of their own.");
        }
        return new Trigger(
                "run",
                each.get(0).cron(),
                each.get(0).zone(),
                Stream.concat(Stream.of("run", "--"), names.stream()).toList());
    }

    /** The minutes of an hour in UTC at which it can fire, in summer or in winter. */
    private Stream<Integer> minutes() {
        Cadence hourly = new Cadence.Cron(cron.substring(0, cron.indexOf(' ')) + " * * * *");
        ZoneId where = ZoneId.of(zone);
        Instant now = Instant.now();
        return Stream.of(now, now.plus(Duration.ofDays(120)), now.plus(Duration.ofDays(240)))
                .flatMap(start -> Stream.iterate(hourly.next(start, where), time -> hourly.next(time, where))
                        .limit(60))
                .map(time -> time.atOffset(ZoneOffset.UTC).getMinute());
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

    static String name(ZoneId zone) {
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
