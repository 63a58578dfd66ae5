package dev.tidemark.desktop.schedule;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;

import dev.tidemark.api.PastRun;
import dev.tidemark.api.TableStatus;
import dev.tidemark.desktop.model.Condition;
import dev.tidemark.desktop.model.ExportSummary;
import dev.tidemark.desktop.model.OpenExport;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.runs.Outcome;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.text.Formats;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Tile;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.schedules.ScheduleStatus;
import dev.tidemark.workbench.text.Figures;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * An export's last run and its next one.
 *
 * @param warning what stands in the schedule's way; {@link Outcome#NONE} if nothing does
 */
record Punctuality(Tile.Content last, Tile.Content next, Outcome warning) {
    static Punctuality of(OpenExport export, Workspace workspace) {
        Instant now = workspace.now().getValue();
        ScheduleStatus schedule = workspace.summaries().within(export.ref()).stream()
                .map(table -> workspace.timetable().statuses().get().get(table.ref()))
                .filter(status -> status != null && status.nextRun() != null)
                .min(Comparator.comparing(status -> requireNonNull(status.nextRun())))
                .orElse(null);
        ExportSummary summary = workspace.summaries().of(export.ref());
        PastRun last = workspace.summaries().within(export.ref()).stream()
                .flatMap(table -> table.runs().stream())
                .filter(run -> run.kind() != PastRun.Kind.VERIFY)
                .max(Comparator.comparing(PastRun::ended))
                .orElse(null);
        return new Punctuality(
                last(last, export.isUnload(), now),
                next(export.outline(), schedule),
                warning(export, summary, workspace));
    }

    private static Tile.Content last(@Nullable PastRun last, boolean unload, Instant now) {
        if (last == null) {
            return new Tile.Content(text("plan.none"), text("schedule.last.none"), text("schedule.last.hint"));
        }
        RunState state = RunState.of(last);
        return new Tile.Content(
                Formats.ago(last.ended(), now),
                state == RunState.SUCCEEDED
                        ? text(unload ? "schedule.written" : "schedule.published", last.published())
                        : Texts.of("state", state),
                Figures.time(last.ended()) + "\n" + text("schedule.last.hint"));
    }

    private static Tile.Content next(@Nullable ExportOutline outline, @Nullable ScheduleStatus schedule) {
        if (outline != null && outline.paused()) {
            return new Tile.Content(text("plan.none"), text("overview.paused"), text("schedule.next.hint"));
        } else if (outline != null && outline.follows()) {
            return new Tile.Content(text("fresh.follow"), Freshness.FOLLOW, text("follow.about"));
        }
        return schedule == null || schedule.nextRun() == null
                ? new Tile.Content(text("plan.none"), text("schedule.next.none"), text("schedule.next.hint"))
                : new Tile.Content(
                        Formats.brief(schedule.nextRun()), String.valueOf(schedule.run()), text("schedule.next.hint"));
    }

    private static Outcome warning(OpenExport export, @Nullable ExportSummary summary, Workspace workspace) {
        TableStatus.PastFailure failure = summary == null ? null : summary.failure();
        if (failure != null) {
            Problem problem = Problem.of(failure.failure());
            return new Outcome(Tone.of(problem), problem.cause(), problem.remedy());
        } else if (!workspace
                .workbench()
                .exports()
                .folder()
                .equals(export.ref().file().getParent())) {
            return new Outcome(
                    Tone.INFO,
                    text("schedule.outside"),
                    text(
                            "schedule.outside.remedy",
                            workspace.workbench().exports().folder()));
        } else if (failsNextTime(export.outline())) {
            return new Outcome(Tone.WARNING, text("schedule.taken"), text("schedule.taken.remedy"));
        } else if (summary != null && summary.condition() == Condition.STALE) {
            return new Outcome(Tone.WARNING, summary.reason(), text("schedule.overdue.remedy"));
        }
        return Outcome.NONE;
    }

    private static boolean failsNextTime(@Nullable ExportOutline outline) {
        return outline != null
                && outline.isUnload()
                && outline.schedule() != null
                && outline.mode().equals("fail")
                && !outline.destination().matches("(?s).*\\{ *date.*");
    }
}
