package dev.tidemark.workbench.schedules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.exportfile.Salvage;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.service.Task;
import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.internal.settings.Unattended;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.members.Member;
import dev.tidemark.workbench.members.Membership;
import dev.tidemark.workbench.members.Memberships;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out what export files ask of the scheduler. It is asked every few seconds, so it reads a file again only when
 * its text, its connections or its members have changed. It contacts no service.
 */
public final class Duties {
    /** How often a file that has no times of its own is searched for new members. */
    private static final Cadence REFRESHES = new Cadence.Every(Duration.ofMinutes(15));

    /** @param mistake what is wrong with the file as a whole. If it still has duties, they fail at their times */
    record OfFile(List<Duty> duties, @Nullable TidemarkException mistake) {}

    private record Stamp(String text, Instant written, List<Long> connectionsWritten) {}

    /** @param job null if the export has a mistake */
    private record Following(@Nullable Job job, Object token) {}

    private record Known(
            Stamp stamp, @Nullable Membership membership, OfFile result, Map<ExportRef, Following> followers) {}

    private final Home home;
    private final Map<String, String> environment;
    private final ExportReader reader;
    private final Memberships memberships;
    private final Predicate<Schedule> taken;
    private final Map<Path, Known> known = new ConcurrentHashMap<>();

    public Duties(Home home, Map<String, String> environment, ExportReader reader, Memberships memberships) {
        this(home, environment, reader, memberships, schedule -> true);
    }

    private Duties(
            Home home,
            Map<String, String> environment,
            ExportReader reader,
            Memberships memberships,
            Predicate<Schedule> taken) {
        this.home = home;
        this.environment = environment;
        this.reader = reader;
        this.memberships = memberships;
        this.taken = taken;
    }

    /** For a scheduler that shares the work with another. */
    Duties taking(Predicate<Schedule> schedules) {
        return new Duties(home, environment, reader, memberships, schedules);
    }

    /** The same object for as long as nothing changes. */
    OfFile of(Path file) {
        try {
            Stamp stamp = new Stamp(
                    TextFiles.read(file),
                    Instant.ofEpochMilli(file.toFile().lastModified()),
                    Stream.of(
                                    home.connections(),
                                    file.resolveSibling(home.connections().getFileName()))
                            .map(connections -> connections.toFile().lastModified())
                            .toList());
            return requireNonNull(known.compute(
                            file,
                            (key, old) -> old != null && isCurrent(file, old, stamp)
                                    ? old
                                    : new Reading(file, stamp, old).read()))
                    .result;
        } catch (TidemarkException e) {
            return new OfFile(List.of(), e);
        }
    }

    private boolean isCurrent(Path file, Known old, Stamp stamp) {
        return old.stamp.equals(stamp)
                && (old.membership == null || memberships.of(file, stamp.text).equals(Optional.of(old.membership)));
    }

    private final class Reading {
        private final Path file;
        private final Stamp stamp;
        private final @Nullable Known old;
        private final List<Duty> duties = new ArrayList<>();
        private final Map<ExportRef, Following> followers = new HashMap<>();

        Reading(Path file, Stamp stamp, @Nullable Known old) {
            this.file = file;
            this.stamp = stamp;
            this.old = old;
        }

        Known read() {
            Membership membership = null;
            TidemarkException mistake = null;
            try {
                Job job = memberships.job(file, stamp.text);
                if (job instanceof ExportSet set) {
                    membership = memberships.require(file, stamp.text);
                    addSet(set, membership);
                } else {
                    add(ExportRef.of(file), job.unattended(), job);
                }
            } catch (TidemarkException e) {
                mistake = e;
                add(
                        ExportRef.of(file),
                        Salvage.of(file, ExportSet.STAND_IN, reader, environment)
                                .settings(),
                        null);
            }
            return new Known(stamp, membership, new OfFile(List.copyOf(duties), mistake), followers);
        }

        private void addSet(ExportSet set, Membership membership) {
            List<Unattended> layers = Stream.concat(Stream.of(set.template()), set.overridden().stream())
                    .map(Export::unattended)
                    .filter(settings -> settings.schedule() != null && taken.test(settings.schedule()))
                    .toList();
            if (layers.isEmpty()) {
                return;
            }
            Schedule shared = requireNonNullElse(set.unattended().schedule(), new Schedule(null, false, null, null));
            Cadence cadence = shared.run() != null && taken.test(shared) ? shared.run() : REFRESHES;
            boolean paused = layers.stream().allMatch(Unattended::paused);
            Task refresh = new Task(file, null, Task.Kind.REFRESH, cadence, shared.zoneHere(), stamp.written);
            duties.add(new Duty(ExportRef.of(file), shared, paused, paused ? List.of() : List.of(refresh), null));
            membership.members().stream()
                    .filter(Member::isInPass)
                    .map(Member::ref)
                    .forEach(ref -> {
                        try {
                            Export export = membership.export(requireNonNull(ref.member()));
                            add(ref, export.unattended(), export);
                        } catch (TidemarkException e) {
                            // It fails at the file's times, and so is heard of.
                            add(ref, set.unattended(), null);
                        }
                    });
        }

        private void add(ExportRef ref, Unattended settings, @Nullable Job job) {
            Schedule schedule = settings.schedule();
            if (schedule != null && taken.test(schedule)) {
                boolean paused = settings.paused();
                duties.add(new Duty(
                        ref,
                        schedule,
                        paused,
                        paused ? List.of() : Task.of(file, ref.member(), schedule, stamp.written),
                        schedule.follow() && !paused ? token(ref, job) : null));
            }
        }

        /** A change to another member does not restart a follower, and neither does the cursor that it has chosen itself. */
        private Object token(ExportRef ref, @Nullable Job job) {
            Following before = old == null ? null : old.followers.get(ref);
            boolean same = before != null
                    && (job == null) == (before.job == null)
                    && (requireNonNull(old).stamp.equals(stamp) || (job != null && job.equals(before.job)));
            Object token = same ? requireNonNull(before).token : new Object();
            followers.put(ref, new Following(job, token));
            return token;
        }
    }
}
