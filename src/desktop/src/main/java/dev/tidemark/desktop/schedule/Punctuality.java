package dev.tidemark.desktop.schedule;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.desktop.model.LastRuns;
import dev.tidemark.desktop.model.Latest;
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
import org.jspecify.annotations.Nullable;

/**
 * An export's last run and its next one.
 *
 * @param warning what stands in the schedule's way; {@link Outcome#NONE} if nothing does
 */
record Punctuality(Tile.Content last, Tile.Content next, Outcome warning) {
    static Punctuality of(OpenExport export, Workspace workspace) {
        Instant now = workspace.now().getValue();
        ScheduleStatus schedule = workspace.timetable().statuses().getValue().get(export.ref());
        Latest last = workspace.latest(export.ref());
        return new Punctuality(
                last(last, export.isUnload(), now), next(schedule), warning(export, schedule, last, workspace));
    }

    private static Tile.Content last(@Nullable Latest last, boolean unload, Instant now) {
        if (last == null) {
            return new Tile.Content(text("plan.none"), text("schedule.last.none"), text("schedule.last.hint"));
        }
        RunState state = last.status().state();
        String result = state == RunState.SUCCEEDED
                ? text(unload ? "schedule.written" : "schedule.published", last.published())
                : Texts.of("state", state);
        return new Tile.Content(
                Formats.ago(last.time(), now),
                last.elsewhere() ? text("schedule.last.elsewhere", result) : result,
                Figures.time(last.time()) + "\n" + text("schedule.last.hint"));
    }

    private static Tile.Content next(@Nullable ScheduleStatus schedule) {
        return schedule == null || schedule.nextRun() == null
                ? new Tile.Content(text("plan.none"), text("schedule.next.none"), text("schedule.next.hint"))
                : new Tile.Content(
                        Formats.brief(schedule.nextRun()), String.valueOf(schedule.run()), text("schedule.next.hint"));
    }

    private static Outcome warning(
            OpenExport export, @Nullable ScheduleStatus schedule, @Nullable Latest last, Workspace workspace) {
        LastRuns.Answer answer = workspace.lastRuns().answers().get().get(export.ref());
        Problem unanswered = answer == null ? null : answer.problem();
        if (last != null && last.status().state() == RunState.FAILED) {
            return Outcome.of(last.status());
        } else if (unanswered != null) {
            return new Outcome(
                    Tone.of(unanswered), text("schedule.unanswered", unanswered.cause()), unanswered.remedy());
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
        } else if (schedule != null && schedule.overdueSince() != null) {
            return new Outcome(
                    Tone.WARNING,
                    text("schedule.overdue", Formats.brief(schedule.overdueSince())),
                    text("schedule.overdue.remedy"));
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
