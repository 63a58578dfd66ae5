package dev.tidemark.desktop.schedule;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.workbench.schedules.Schedules;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/**
 * The next times of a schedule as it is typed, or what is wrong with it.
 *
 * @param error empty when there is none
 */
record Forecast(List<String> times, String error) {
    private static final int TIMES = 4;
    private static final DateTimeFormatter LOCAL = DateTimeFormatter.ofPattern("EEE d MMM uuuu, HH:mm z", Locale.US);

    static Forecast of(String when, String zone, Instant now) {
        try {
            return new Forecast(
                    when.isBlank() || when.strip().equalsIgnoreCase(Freshness.FOLLOW)
                            ? List.of()
                            : Schedules.nextTimes(when.strip(), zone.strip(), now, TIMES).stream()
                                    .map(LOCAL::format)
                                    .toList(),
                    "");
        } catch (TidemarkException e) {
            return new Forecast(List.of(), requireNonNull(e.getMessage()));
        }
    }
}
