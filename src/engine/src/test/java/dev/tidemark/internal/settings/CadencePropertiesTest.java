package dev.tidemark.internal.settings;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.exportfile.ScheduleReader;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

@PropertyDefaults(tries = 300, edgeCases = EdgeCasesMode.NONE)
class CadencePropertiesTest {
    private static final String SEED = "20260329";

    /** A field of a cron expression, with the numbers that it stands for. */
    record Field(String text, Set<Integer> values) {}

    /** What crontab(5) says, by trying each day and minute. */
    record Crontab(Field minute, Field hour, Field day, Field month, Field weekday) {
        String text() {
            return Stream.of(minute, hour, day, month, weekday).map(Field::text).collect(joining(" "));
        }

        boolean isAmbiguous() {
            List<String> days = List.of(day.text(), weekday.text());
            return !days.contains("*") && days.stream().anyMatch(text -> text.startsWith("*/"));
        }

        boolean takes(LocalDate date) {
            int number = date.getDayOfWeek().getValue();
            boolean byDay = day.values().contains(date.getDayOfMonth());
            boolean byWeekday =
                    weekday.values().contains(number) || weekday.values().contains(number % 7);
            boolean both = day.text().equals("*") || weekday.text().equals("*");
            return month.values().contains(date.getMonthValue()) && (both ? byDay && byWeekday : byDay || byWeekday);
        }

        List<LocalDateTime> after(LocalDateTime start, int count) {
            return start.toLocalDate()
                    .datesUntil(start.toLocalDate().plusYears(9))
                    .filter(this::takes)
                    .flatMap(date -> IntStream.range(0, 24 * 60)
                            .filter(at -> hour.values().contains(at / 60)
                                    && minute.values().contains(at % 60))
                            .mapToObj(date.atStartOfDay()::plusMinutes))
                    .filter(start::isBefore)
                    .limit(count)
                    .toList();
        }
    }

    record Change(ZoneId zone, ZoneOffsetTransition transition) {
        Instant at() {
            return transition.getInstant();
        }
    }

    @Property(seed = SEED, tries = 1000)
    void cronMeansWhatCrontabMeans(
            @ForAll("crontabs") Crontab crontab, @ForAll @IntRange(max = 130_000_000) int seconds) {
        LocalDateTime start = LocalDateTime.of(2026, 1, 1, 0, 0).plusSeconds(seconds);
        List<LocalDateTime> expected = crontab.after(start, 4);
        Assume.that(!expected.isEmpty());
        Cadence cadence = ScheduleReader.cadence(crontab.text());

        assertThat(Stream.iterate(cadence.next(start), cadence::next).limit(expected.size()))
                .as("%s after %s", crontab.text(), start)
                .isEqualTo(expected);
    }

    /** So a scheduler that restarts at any moment arrives at the same times. */
    @Property(seed = SEED)
    void theNextTimeIsAheadAndTheSameFromAnywhereBeforeIt(
            @ForAll("cadences") Cadence cadence,
            @ForAll("changes") Change change,
            @ForAll @IntRange(min = -10_000, max = 10_000) int seconds,
            @ForAll @IntRange(max = 999) int thousandths) {
        Instant after = change.at().plusSeconds(seconds);
        Instant next = cadence.next(after, change.zone());
        Instant between =
                after.plus(Duration.between(after, next).dividedBy(1000).multipliedBy(thousandths));

        assertThat(next).isAfter(after);
        assertThat(cadence.next(between, change.zone())).isEqualTo(next);
        assertThat(cadence.next(next.minusNanos(1), change.zone())).isEqualTo(next);
    }

    @Property(seed = SEED)
    void aDailyTimeComesOnceADayThroughAnyChange(
            @ForAll("changes") Change change,
            @ForAll @IntRange(max = 4) int hour,
            @ForAll @IntRange(max = 59) int minute) {
        Cadence daily = ScheduleReader.cadence(minute + " " + hour + " * * *");
        LocalDate first = LocalDate.ofInstant(change.at(), change.zone()).minusDays(2);
        Instant noonBefore = first.atStartOfDay(change.zone()).minusHours(12).toInstant();

        assertThat(times(daily, noonBefore, change.zone())
                        .limit(5)
                        .map(time -> LocalDate.ofInstant(time, change.zone())))
                .isEqualTo(first.datesUntil(first.plusDays(5)).toList());
    }

    @Property(seed = SEED)
    void whatRunsOftenKeepsItsPaceThroughAnyChange(@ForAll("changes") Change change, @ForAll("paces") int minutes) {
        for (String when : List.of("every " + minutes + "m", "*/" + minutes + " * * * *")) {
            Instant start = change.at().minusSeconds(minutes * 60L * 5);

            assertThat(times(ScheduleReader.cadence(when), start, change.zone()).limit(10))
                    .isEqualTo(IntStream.rangeClosed(1, 10)
                            .mapToObj(step -> start.plusSeconds(minutes * 60L * step))
                            .toList());
        }
    }

    @Property(seed = SEED)
    void itsTextReadsAsItself(@ForAll("cadences") Cadence cadence) {
        assertThat(ScheduleReader.cadence(cadence.text())).isEqualTo(cadence);
    }

    @Provide
    Arbitrary<Integer> paces() {
        return Arbitraries.of(1, 5, 15);
    }

    @Provide
    Arbitrary<Crontab> crontabs() {
        return Combinators.combine(field(0, 59), field(0, 23), field(1, 31), field(1, 12), field(0, 7))
                .as(Crontab::new)
                .filter(crontab -> !crontab.isAmbiguous());
    }

    @Provide
    Arbitrary<Cadence> cadences() {
        return Arbitraries.oneOf(
                        Combinators.combine(field(0, 59), field(0, 23))
                                .as((minute, hour) -> minute.text() + " " + hour.text() + " * * *"),
                        Arbitraries.integers().between(1, 3000).map(minutes -> "every " + minutes + "m"))
                .map(ScheduleReader::cadence);
    }

    /** The first change of the clocks after some day, in every zone that has any. */
    @Provide
    Arbitrary<Change> changes() {
        List<Change> all = ZoneId.getAvailableZoneIds().stream()
                .sorted()
                .map(ZoneId::of)
                .flatMap(zone -> Stream.of(1, 7)
                        .map(month ->
                                LocalDate.of(2026, month, 1).atStartOfDay().toInstant(ZoneOffset.UTC))
                        .map(day -> new Change(zone, zone.getRules().nextTransition(day))))
                .filter(change -> change.transition() != null)
                .toList();
        return Arbitraries.of(all);
    }

    private static Stream<Instant> times(Cadence cadence, Instant after, ZoneId zone) {
        return Stream.iterate(cadence.next(after, zone), time -> cadence.next(time, zone));
    }

    private static Arbitrary<Field> field(int least, int most) {
        Arbitrary<Integer> numbers = Arbitraries.integers().between(least, most);
        Arbitrary<Integer> steps = Arbitraries.integers().between(1, most / 2);
        Arbitrary<Field> part = Arbitraries.oneOf(
                numbers.map(number -> range(String.valueOf(number), number, number, 1)),
                Combinators.combine(numbers, numbers, steps).as((one, other, step) -> {
                    int from = Math.min(one, other);
                    int to = Math.max(one, other);
                    return range(from + "-" + to + (step == 1 ? "" : "/" + step), from, to, step);
                }));
        return Arbitraries.oneOf(
                Arbitraries.just(range("*", least, most, 1)),
                steps.map(step -> range("*/" + step, least, most, step)),
                part.list()
                        .ofMinSize(1)
                        .ofMaxSize(3)
                        .map(parts -> new Field(
                                parts.stream().map(Field::text).collect(joining(",")),
                                parts.stream()
                                        .flatMap(each -> each.values().stream())
                                        .collect(toSet()))));
    }

    private static Field range(String text, int from, int to, int step) {
        return new Field(
                text,
                IntStream.iterate(from, at -> at <= to, at -> at + step).boxed().collect(toSet()));
    }
}
