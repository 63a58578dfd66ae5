package dev.tidemark.internal.service;

import dev.tidemark.internal.exportfile.ScheduleReader;
import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.settings.Schedule;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The runs of one export, or its repairs.
 *
 * @param written when the file was last changed
 */
public record Task(Path file, boolean repair, Cadence cadence, ZoneId zone, Instant written) {
    /** None if the file has no schedule. The run comes first. */
    public static List<Task> read(Path file, Map<String, String> environment) {
        Schedule schedule = ScheduleReader.readAlone(file, environment).schedule();
        if (schedule == null) {
            return List.of();
        }
        Instant written = Instant.ofEpochMilli(file.toFile().lastModified());
        List<Task> tasks = new ArrayList<>();
        if (schedule.run() != null) {
            tasks.add(new Task(file, false, schedule.run(), schedule.zoneHere(), written));
        }
        if (schedule.repair() != null) {
            tasks.add(new Task(file, true, schedule.repair(), schedule.zoneHere(), written));
        }
        return tasks;
    }

    public Instant after(Instant time) {
        return cadence.next(time, zone);
    }

    /** Holds the cadence, so that a changed one owes nothing for the time before the change. */
    public String key() {
        return prefix(file) + (repair ? "repair/" : "run/") + cadence.text();
    }

    /** How the keys of this file's tasks begin. */
    static String prefix(Path file) {
        return file + "/";
    }
}
