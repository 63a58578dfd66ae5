package dev.tidemark.internal.exportfile;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.internal.settings.Unattended;
import dev.tidemark.internal.settings.Units;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.internal.support.Words;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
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

    public static final String FOLLOW = "follow";

    private static final Key<Cadence> REPAIR =
            Key.of("repair", Syntax.text(ScheduleReader::cadence), "When to verify and repair.");
    private static final Key<ZoneId> ZONE = Key.of(
            "zone", Syntax.text(ScheduleReader::zone), "A time zone such as Europe/Berlin. Left out: the machine's.");

    /** Empty for {@link #FOLLOW}. */
    private static final Key<Optional<Cadence>> RUN = Key.of(
            "run", Syntax.text(ScheduleReader::cadenceOrFollow), "When to run, or follow to keep the export followed.");

    private static final Key<Optional<Cadence>> UNLOAD_RUN =
            Key.of("run", REPAIR.syntax().map(Optional::of), "When to run.");

    static final Key<Schedule> SCHEDULE = schedule(RUN, Keys.of(RUN, REPAIR, ZONE));

    /** An unload has no table to repair or to follow. */
    private static final Key<Schedule> UNLOAD_SCHEDULE = schedule(UNLOAD_RUN, Keys.of(UNLOAD_RUN, ZONE));

    static final Key<Boolean> PAUSED = Key.of(
                    "paused", Syntax.onOff(), "Whether the scheduler leaves the export alone for now.")
            .orElse("false");
    static final Key<Secret> WEBHOOK = Key.of(
            "webhook", Syntax.secret(), "A secret that holds the address which hears of trouble, recovery and news.");
    static final Key<Secret> HEARTBEAT =
            Key.of("heartbeat", Syntax.secret(), "A secret that holds the address which is called while all is well.");

    static final Keys KEYS = Keys.of(SCHEDULE, PAUSED, WEBHOOK, HEARTBEAT);
    static final Keys UNLOAD_KEYS = Keys.of(UNLOAD_SCHEDULE, PAUSED, WEBHOOK, HEARTBEAT);

    private ScheduleReader() {}

    static Unattended read(Section root) {
        return read(root, SCHEDULE);
    }

    static Unattended readForUnload(Section root) {
        return read(root, UNLOAD_SCHEDULE);
    }

    static void refuseContradictions(Export export, Section root) {
        Schedule schedule = export.unattended().schedule();
        if (schedule != null && schedule.follow() && !export.canBeFollowed()) {
            throw export.source().canBeFollowed()
                    ? root.error(
                            SCHEDULE,
                            "cannot be follow in mode replace.",
                            "Set destination.mode to merge, which also keeps one row for each document.")
                    : root.error(
                            SCHEDULE,
                            "cannot be follow, since this source does not tell of its changes.",
                            "Write such as \"every 5m\".");
        }
    }

    private static Unattended read(Section root, Key<Schedule> schedule) {
        return new Unattended(root.orNull(schedule), root.get(PAUSED), root.orNull(WEBHOOK), root.orNull(HEARTBEAT));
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

    private static Key<Schedule> schedule(Key<Optional<Cadence>> run, Keys keys) {
        return Key.of(
                "schedule",
                Syntax.section(
                                keys.orJust(run),
                                times -> new Schedule(
                                        times.find(run)
                                                .flatMap(cadence -> cadence)
                                                .orElse(null),
                                        times.find(run)
                                                .filter(Optional::isEmpty)
                                                .isPresent(),
                                        times.orNull(REPAIR),
                                        times.orNull(ZONE)))
                        .unless(
                                times -> times.run() == null && !times.follow() && times.repair() == null,
                                "names no time.",
                                "Add \"run: every 1h\" to it, or remove it."),
                "When the export runs by itself: a cron expression, or such as every 15m.");
    }

    private static Optional<Cadence> cadenceOrFollow(String text) {
        if (text.equalsIgnoreCase(FOLLOW)) {
            return Optional.empty();
        } else if (text.matches("(?i)fol\\w*")) {
            throw new IllegalArgumentException("Did you mean follow?");
        }
        return Optional.of(cadence(text));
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
