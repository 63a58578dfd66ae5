package dev.tidemark.internal.deploy;

import static java.util.Objects.requireNonNullElse;

import com.anyascii.AnyAscii;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.support.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The export files of one deployment, and when their work is done. */
public final class Workload {
    private static final Schedule DAILY = new Schedule(new Cadence.Cron("0 6 * * *"), false, null, null);
    private static final Schedule FOLLOWED = new Schedule(null, true, null, null);

    /** It names the service account too, which may have 30 characters. */
    private static final String SHORT_NAME = "[a-z0-9-]{0,20}[a-z0-9]";

    /** @param connections the files that its connections are in, the one that counts first */
    public record Part(Path file, Job job, List<Path> connections) {
        /** For a file of many, one for each override and one for the other members. */
        List<Job> jobs() {
            return job instanceof ExportSet set
                    ? Stream.<Job>concat(Stream.of(set.template()), set.overridden().stream())
                            .toList()
                    : List.of(job);
        }

        /** Stands in if the file has none. Readers of the Firebase extension's table expect changes within seconds. */
        Schedule defaultSchedule() {
            return jobs().stream()
                            .allMatch(each -> each instanceof Export export
                                    && export.firebase() != null
                                    && export.canBeFollowed())
                    ? FOLLOWED
                    : DAILY;
        }

        Stream<Schedule> schedules() {
            return jobs().stream()
                    .map(each -> requireNonNullElse(each.unattended().schedule(), defaultSchedule()));
        }

        boolean lacksSchedule() {
            return job.unattended().schedule() == null;
        }
    }

    private final String name;
    private final List<Part> parts;
    private final boolean resident;

    /** @param resident one scheduler that stays does all the work, and no job with an empty home */
    public Workload(String name, List<Part> parts, boolean resident) {
        this.resident = resident;
        this.name = name;
        this.parts = parts;
    }

    /** What everything in the cloud is named after. */
    public String id() {
        String slug = AnyAscii.transliterate(name).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        return slug.equals(name) && slug.matches(SHORT_NAME)
                ? "tidemark-" + slug
                : CharMatcher.is('-').collapseFrom("tidemark-" + Ascii.truncate(slug, 14, "") + "-", '-')
                        + Words.digest(name, 6);
    }

    public String name() {
        return name;
    }

    List<Part> parts() {
        return parts;
    }

    List<Job> jobs() {
        return parts.stream().flatMap(part -> part.jobs().stream()).toList();
    }

    /** Whether it is one table, or one unload. */
    boolean isSingle() {
        return parts.size() == 1 && !(parts.get(0).job() instanceof ExportSet);
    }

    /** Many exports share a heap as large as the one on a laptop. Java itself and temporary files take as much again. */
    int heapMegabytes() {
        return isSingle() ? 512 : 1024;
    }

    boolean hasFollowers() {
        return schedules().stream().anyMatch(Schedule::follow);
    }

    /** What starts the job. Empty if everything is followed, since the followers' service does their repairs. */
    List<Trigger> triggers() {
        List<Schedule> timed = parts.stream()
                .filter(part -> !isStartedByName(part))
                .flatMap(Part::schedules)
                .filter(schedule -> !schedule.follow())
                .distinct()
                .toList();
        if (!keepsOwnTime()) {
            return Trigger.of(timed.get(0));
        }
        List<Part> unloads = parts.stream().filter(this::isStartedByName).toList();
        List<Trigger> triggers = new ArrayList<>();
        if (!timed.isEmpty()) {
            triggers.add(Trigger.ofWhatIsDue(timed));
        }
        if (!unloads.isEmpty()) {
            triggers.add(Trigger.ofUnloads(unloads));
        }
        return triggers;
    }

    /** An unload has no logbook that tells a job when it last ran, so it would be due at every trigger of the others. */
    boolean isStartedByName(Part part) {
        return !resident
                && !isSingle()
                && part.job() instanceof Unload
                && !part.job().unattended().paused();
    }

    /** Whether Tidemark reads the schedules where it runs, so that a trigger has only to wake it. */
    private boolean keepsOwnTime() {
        return !isSingle() || hasFollowers() || parts.get(0).job().unattended().paused();
    }

    /** Whether some time of day is meant in this machine's zone. */
    boolean needsZone() {
        return schedules().stream()
                .anyMatch(schedule -> schedule.zone() == null && (schedule.run() != null || schedule.repair() != null));
    }

    public List<Warning> warnings() {
        List<Warning> warnings = new ArrayList<>();
        for (Part part : parts) {
            String export = parts.size() == 1 ? "It" : part.job().name();
            if (part.lacksSchedule()) {
                warnings.add(DeployCode.DEFAULT_SCHEDULE.warning(
                        part.defaultSchedule().follow()
                                ? export
                                        + " has no schedule and fills the Firebase extension's table, so it is followed, by a service that is always on."
                                : export + " has no schedule, so it runs each day at 06:00, "
                                        + Trigger.name(DAILY.zoneHere()) + "."));
            }
            Grants.gap(part.jobs()).ifPresent(warnings::add);
        }
        return warnings;
    }

    private List<Schedule> schedules() {
        return parts.stream().flatMap(Part::schedules).distinct().toList();
    }
}
