package dev.tidemark.internal.unload;

import com.google.common.base.Joiner;
import com.google.common.base.Stopwatch;
import dev.tidemark.api.DateRange;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.export.Run;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.RunIds;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Unloads one day after the other, ends at the first that fails, and sums them up as one run. */
public final class DayByDay {
    public interface Work {
        boolean isFinished(LocalDate day);

        /** Performs the run, and cleans up after it. */
        void perform(UnloadRun run, LocalDate day);
    }

    private final String id;
    private final String export;
    private final Events events;
    private final Stopwatch elapsed = Stopwatch.createStarted();
    private final Map<RunDays.Day, UnloadRun> runs = new LinkedHashMap<>();
    private final List<LocalDate> skipped = new ArrayList<>();
    private List<RunDays.Day> days = List.of();

    public DayByDay(String id, String export, Events events) {
        this.id = id;
        this.export = export;
        this.events = events;
    }

    public void perform(RunDays plan, Work work) {
        days = plan.days();
        try {
            for (RunDays.Day day : days) {
                perform(day, work);
            }
        } finally {
            reportDays();
        }
        List<LocalDate> lost =
                plan.givenUp().stream().filter(day -> !work.isFinished(day)).toList();
        if (!lost.isEmpty()) {
            String missed = "The schedule missed " + list(lost) + ". ";
            events.warn(
                    plan.dependsOnDate()
                            ? unwritten(
                                    missed + "Tidemark makes up for the last " + RunDays.MOST_MADE_UP
                                            + " missed days only.",
                                    lost)
                            : UnloadCode.DAYS_NOT_WRITTEN.warning(
                                    missed
                                            + "The query or filter has no @run_date, so an earlier day's rows cannot be selected."));
        }
    }

    /** @param failure what {@link #perform} threw. It does not count once every day's files are in place */
    public RunSummary summary(@Nullable TidemarkException failure) {
        RunSummary.Failure counted =
                failure == null || (!days.isEmpty() && left().isEmpty()) ? null : RunSummary.Failure.of(failure);
        List<UnloadManifest> manifests =
                runs.values().stream().flatMap(run -> run.published().stream()).toList();
        return new RunSummary(
                export,
                id,
                counted == null ? RunSummary.Status.SUCCEEDED : Run.statusOf(counted.kind()),
                false,
                runs.values().stream().mapToLong(UnloadRun::rowsRead).sum(),
                manifests.stream().mapToLong(UnloadManifest::rows).sum(),
                0,
                manifests.stream().mapToLong(UnloadManifest::bytes).sum(),
                null,
                elapsed.elapsed(),
                events.warningDetails(),
                counted,
                null);
    }

    private void perform(RunDays.Day day, Work work) {
        try {
            if (day.keepFinished() && work.isFinished(day.date())) {
                skipped.add(day.date());
                return;
            }
            // BigQuery's jobs and the temporary table are named by the id, so no two days can share one.
            UnloadRun run = new UnloadRun(runs.isEmpty() ? id : RunIds.next(), events);
            runs.put(day, run);
            work.perform(run, day.date());
        } catch (TidemarkException e) {
            throw days.size() == 1 ? e : e.reworded(day.date() + ": " + e.problem(), e.remedy());
        }
    }

    private void reportDays() {
        List<LocalDate> madeUp = days.stream()
                .filter(day -> day.missed() && isWritten(day))
                .map(RunDays.Day::date)
                .toList();
        if (!madeUp.isEmpty()) {
            events.warn(UnloadCode.MISSED_DAYS_WRITTEN.warning(
                    "This run made up for " + list(madeUp) + ", which the schedule had missed."));
        }
        if (!skipped.isEmpty()) {
            events.warn(UnloadCode.DAYS_ALREADY_FINISHED.warning(
                    "This run skipped " + list(skipped) + ", for which a finished unload is there."));
        }
        if (days.size() > 1 && !left().isEmpty()) {
            events.warn(unwritten("This run ended before it had unloaded " + list(left()) + ".", left()));
        }
    }

    private List<LocalDate> left() {
        return days.stream()
                .filter(day -> !isWritten(day) && !skipped.contains(day.date()))
                .map(RunDays.Day::date)
                .toList();
    }

    private boolean isWritten(RunDays.Day day) {
        return Optional.ofNullable(runs.get(day)).flatMap(UnloadRun::published).isPresent();
    }

    private static Warning unwritten(String message, List<LocalDate> dates) {
        DateRange range = new DateRange(Collections.min(dates), Collections.max(dates));
        return UnloadCode.DAYS_NOT_WRITTEN.warning(message, Remedy.DATE.withValue(range.toString()));
    }

    /** Days that follow each other are written as a range. */
    private static String list(List<LocalDate> dates) {
        Deque<DateRange> ranges = new ArrayDeque<>();
        for (LocalDate date : new TreeSet<>(dates)) {
            boolean follows =
                    !ranges.isEmpty() && ranges.getLast().last().plusDays(1).equals(date);
            ranges.add(new DateRange(follows ? ranges.removeLast().first() : date, date));
        }
        return Joiner.on(", ").join(ranges);
    }
}
