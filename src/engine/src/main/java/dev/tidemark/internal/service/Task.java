package dev.tidemark.internal.service;

import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.settings.Schedule;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Work that recurs for an export file, or for one member of it.
 *
 * @param written when the file was last changed
 */
public record Task(Path file, @Nullable String member, Kind kind, Cadence cadence, ZoneId zone, Instant written) {
    public enum Kind {
        RUN,
        REPAIR,
        /** Finds the members of a file of many. */
        REFRESH
    }

    /** The run comes first. */
    public static List<Task> of(Path file, @Nullable String member, Schedule schedule, Instant written) {
        List<Task> tasks = new ArrayList<>();
        if (schedule.run() != null) {
            tasks.add(new Task(file, member, Kind.RUN, schedule.run(), schedule.zoneHere(), written));
        }
        if (schedule.repair() != null) {
            tasks.add(new Task(file, member, Kind.REPAIR, schedule.repair(), schedule.zoneHere(), written));
        }
        return tasks;
    }

    public Instant after(Instant time) {
        return cadence.next(time, zone);
    }

    /** Holds the cadence, so that a changed one owes nothing for the time before the change. */
    public String key() {
        return export() + kind.name().toLowerCase(Locale.ROOT) + "/" + cadence.text();
    }

    /** The same for all tasks that must take turns. */
    String export() {
        return prefix(file) + (member == null ? "" : "." + member + "/");
    }

    /** How the keys of this file's tasks begin. */
    static String prefix(Path file) {
        return file + "/";
    }
}
