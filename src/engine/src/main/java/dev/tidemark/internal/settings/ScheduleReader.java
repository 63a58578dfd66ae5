package dev.tidemark.internal.settings;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.tidemark.internal.support.TextFiles;
import dev.tidemark.internal.support.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads {@code schedule}. The public parsers throw {@link IllegalArgumentException} with a remedy. */
public final class ScheduleReader {
    private static final String FORMS =
            "Write \"every 15m\", or cron's five fields (minute, hour, day, month, weekday),"
                    + " such as \"30 6 * * MON-FRI\".";

    private static final Map<String, String> NICKNAMES = Map.of(
            "HOURLY", "0 * * * *",
            "DAILY", "0 0 * * *",
            "WEEKLY", "0 0 * * SUN",
            "MONTHLY", "0 0 1 * *",
            "YEARLY", "0 0 1 1 *");

    private ScheduleReader() {}

    /** Looks at nothing else in the file, so that an export with a mistake still fails on time, and is heard of. */
    public static Unattended readAlone(Path file, Map<String, String> environment) {
        return Setting.parse(TextFiles.read(file), file, environment)
                .map(Section::new)
                .map(root -> new Unattended(
                        root.find("schedule").map(ScheduleReader::read).orElse(null),
                        root.find("webhook").map(Setting::secret).orElse(null)))
                .orElse(Unattended.NONE);
    }

    /** A single value stands for {@code run}. */
    static Schedule read(Setting setting) {
        return read(setting, "run repair zone");
    }

    /** An unload has no table to repair. */
    static Schedule readForUnload(Setting setting) {
        return read(setting, "run zone");
    }

    public static Cadence cadence(String written) {
        String text = CharMatcher.whitespace().trimAndCollapseFrom(written, ' ').toUpperCase(Locale.ROOT);
        return text.startsWith("EVERY")
                ? every(text.substring("EVERY".length()).strip())
                : cron(NICKNAMES.getOrDefault(text.replaceFirst("^@", ""), text));
    }

    /** Names only: to Java GMT+2 is east of Greenwich and to cron it is west, and an offset knows no summer. */
    public static ZoneId zone(String text) {
        Set<String> names = ZoneId.getAvailableZoneIds();
        return names.stream()
                .filter(text.strip().replace(' ', '_')::equalsIgnoreCase)
                .findFirst()
                .map(ZoneId::of)
                .orElseThrow(() -> new IllegalArgumentException("Write the name of a time zone, such as "
                        + names.stream()
                                .filter(name -> Setting.loose(name).endsWith("/" + Setting.loose(text)))
                                .sorted()
                                .findFirst()
                                .or(() -> Words.nearest(text, names).filter(near -> text.contains("/")))
                                .orElse("Europe/Berlin")
                        + ", or UTC."));
    }

    private static Schedule read(Setting setting, String keys) {
        if (!setting.isMap()) {
            return new Schedule(setting.as(ScheduleReader::cadence), null, null);
        }
        Section section = new Section(setting).allowing(keys);
        Schedule schedule = new Schedule(
                section.find("run").map(run -> run.as(ScheduleReader::cadence)).orElse(null),
                section.find("repair")
                        .map(repair -> repair.as(ScheduleReader::cadence))
                        .orElse(null),
                section.find("zone").map(zone -> zone.as(ScheduleReader::zone)).orElse(null));
        if (schedule.run() == null && schedule.repair() == null) {
            throw setting.error("names no time.", "Add \"run: every 1h\" to it, or remove it.");
        }
        return schedule;
    }

    private static Cadence every(String text) {
        Duration interval;
        try {
            interval = Units.duration(text.matches("[A-Z]{3,}") ? "1" + text : text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(FORMS, e);
        }
        if (interval.isZero() || interval.toMillisPart() != 0) {
            throw new IllegalArgumentException("Write whole seconds or more, such as \"every 15m\".");
        }
        return new Cadence.Every(interval);
    }

    private static Cadence cron(String text) {
        List<String> fields = Splitter.on(' ').splitToList(text);
        if (fields.size() != 5) {
            throw new IllegalArgumentException(FORMS);
        }
        List<String> days = List.of(fields.get(2), fields.get(4));
        if (!days.contains("*") && days.stream().anyMatch(field -> field.startsWith("*"))) {
            throw new IllegalArgumentException("With */N in the day or the weekday, some crons need both to match and"
                    + " others either. Write * for one of them, or a range such as 1-31/2 if either is enough.");
        }
        Cadence cron = new Cadence.Cron(text);
        try {
            cron.next(LocalDateTime.of(2001, 1, 1, 0, 0));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(Words.sentence(e.getMessage()) + " " + FORMS, e);
        }
        return cron;
    }
}
