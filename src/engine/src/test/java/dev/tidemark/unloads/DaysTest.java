package dev.tidemark.unloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.tidemark.Impatient;
import dev.tidemark.api.DateRange;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DaysTest extends UnloadRig {
    private static final String BY_DAY = "query: SELECT CAST(@run_date AS STRING) AS day, n FROM raw.numbers";
    private static final String LAKE = "uri: lake/dt={date}/\nformat: jsonl\n";

    /** A zone in which it is about noon, so that no day ends during a test. */
    private final ZoneId zone = ZoneId.of(String.format(
            Locale.ROOT, "Etc/GMT%+d", OffsetDateTime.now(ZoneOffset.UTC).getHour() - 12));

    private final LocalDate today = LocalDate.now(zone);

    @BeforeEach
    void fillTheTable() {
        numbers(2);
    }

    @Test
    void aScheduleWritesTheLastSevenMissedDaysSkipsFinishedOnesAndReportsTheRest() throws IOException {
        Path file = scheduled(BY_DAY, LAKE + "mode: replace");
        run(file, RunOptions.DEFAULT.withDate(ago(3)));
        run(file, RunOptions.DEFAULT.withDate(ago(9)));
        String finished = Files.readString(folder(ago(3)).resolve("_manifest.json"));

        RunSummary summary = run(file, missed(11));

        assertThat(summary.failure()).isNull();
        assertThat(summary.published()).isEqualTo(14);
        assertThat(days()).containsExactly(9, 7, 6, 5, 4, 3, 2, 1, 0);
        assertThat(folder(ago(3)).resolve("_manifest.json")).hasContent(finished);
        assertThat(rows(ago(5))).contains("\"day\":\"" + ago(5) + "\"");
        assertThat(summary.warnings().get(0)).contains(ago(7) + ".." + ago(4) + ", " + ago(2) + ".." + ago(1));
        assertThat(summary.warningDetails()).last().satisfies(warning -> {
            assertThat(warning.message()).contains("missed " + ago(11) + ".." + ago(10) + ", " + ago(8) + ".");
            assertThat(warning.remedies()).containsExactly(Remedy.DATE.withValue(ago(11) + ".." + ago(8)));
        });
        assertNothingUnfinished();
    }

    @Test
    void withoutTheRunDateNoPastFolderGetsTodaysRows() throws IOException {
        RunSummary summary = run(scheduled(NUMBERS + " -- not by @run_date", LAKE), missed(4));

        assertThat(days()).containsExactly(0);
        assertThat(summary.warnings()).singleElement(STRING).contains(ago(4) + ".." + ago(1), "no @run_date");
    }

    @Test
    void aDayWhoseTimeHasNotComeIsLeftForThatTime() throws IOException {
        Path file = scheduled(BY_DAY, LAKE);
        Files.writeString(file, Files.readString(file).replace("0 6 * * *", "0 23 * * *"));

        run(file, missed(1));

        assertThat(days()).containsExactly(1);
    }

    @Test
    void anOldDayThatFailsHoldsUpNoLaterOneAndIsTriedAgain() throws IOException {
        Path file = scheduled(BY_DAY, LAKE);
        Path damaged = Files.writeString(Files.createDirectories(folder(ago(1))).resolve("_manifest.json"), "{}");

        RunSummary failed = run(file, missed(2));
        assertThat(failed.failure().problem()).startsWith(ago(1) + ": ");
        assertThat(failed.published()).isEqualTo(2);
        assertThat(failed.warnings()).singleElement(STRING).contains(ago(2) + ".." + ago(1));
        assertThat(days()).containsExactly(0);

        Files.delete(damaged);
        assertThat(run(file, missed(2)).failure()).isNull();
        assertThat(days()).containsExactly(2, 1, 0);
    }

    @Test
    void aRangeGoesOnWhereItEndedAndYesterdaysRowsGoIntoYesterdaysFolder() throws IOException {
        Path file = file(
                "table: raw.numbers\nfilter: \"@run_date > DATE '2001-01-01'\"", LAKE.replace("{date}", "{date-1}"));
        run(file, RunOptions.DEFAULT.withDate(ago(4)));
        RunOptions range = RunOptions.DEFAULT.withDates(new DateRange(ago(4), ago(2)));

        assertThat(Impatient.open(file, environment).preview(range).warnings())
                .anyMatch(text -> text.contains("3 days"));
        RunSummary summary = run(file, range);

        assertThat(summary.published()).isEqualTo(4);
        assertThat(summary.warnings()).singleElement(STRING).contains("skipped " + ago(4) + ",");
        assertThat(days()).containsExactly(5, 4, 3);
    }

    @Test
    void aRangeReplacesWhereTheModeSaysSo() {
        Path file = file(BY_DAY, LAKE + "mode: replace");
        run(file, RunOptions.DEFAULT.withDate(ago(3)));

        assertThat(run(file, RunOptions.DEFAULT.withDates(new DateRange(ago(3), ago(2))))
                        .published())
                .isEqualTo(4);
    }

    @Test
    void refusesARangeThatWouldWriteWrongFolders() {
        assertThat(refusal(NUMBERS, LAKE, "2020-03-01..2020-03-02")).contains("@run_date");
        assertThat(refusal(BY_DAY, "", "2020-03-01..2020-03-02")).contains("{date}");
        assertThat(refusal(BY_DAY, LAKE, "2010-03-01..2020-03-02")).contains("at most 366");
        assertThat(refusal(BY_DAY, LAKE, today + ".." + today.plusDays(3))).contains("have not begun");
        assertThatThrownBy(() -> DateRange.parse("2020-03-02 .. 2020-03-01")).hasMessageContaining("earlier day first");
        assertThat(google.requests()).isEmpty();
    }

    private String refusal(String source, String destination, String range) {
        return assertFailed(
                TidemarkException.Kind.NEEDS_FIX,
                run(file(source, destination), RunOptions.DEFAULT.withDates(DateRange.parse(range))));
    }

    private Path scheduled(String source, String destination) throws IOException {
        return Files.writeString(
                file(source, destination),
                "schedule: {run: '0 6 * * *', zone: '" + zone + "'}\n",
                StandardOpenOption.APPEND);
    }

    private RunOptions missed(int days) {
        return RunOptions.DEFAULT.withMissedSince(ago(days).atStartOfDay(zone).toInstant());
    }

    private RunSummary run(Path file, RunOptions options) {
        return Impatient.open(file, environment).run(options, event -> {});
    }

    private LocalDate ago(int days) {
        return today.minusDays(days);
    }

    private Path folder(LocalDate day) {
        return work.resolve("lake/dt=" + day);
    }

    /** How many days ago the finished folders are, oldest first. */
    private List<Integer> days() {
        return IntStream.iterate(20, days -> days >= -2, days -> days - 1)
                .filter(days -> Files.exists(folder(ago(days)).resolve("_SUCCESS")))
                .boxed()
                .toList();
    }

    private String rows(LocalDate day) throws IOException {
        try (Stream<Path> files = Files.list(folder(day))) {
            return Files.readString(files.filter(file -> file.toString().endsWith(".jsonl"))
                    .findAny()
                    .orElseThrow());
        }
    }
}
