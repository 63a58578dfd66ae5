package dev.tidemark.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.cli.output.HistoryView;
import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.Line.Style;
import dev.tidemark.cli.output.Table;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.schedules.ScheduleStatus;
import dev.tidemark.workbench.schedules.Schedules;
import dev.tidemark.workbench.text.Flags;
import dev.tidemark.workbench.text.JsonLines;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(name = "list", description = "Show each schedule with its next time, and which are overdue or failed.")
final class ScheduleListCommand implements Runnable {
    private static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("EEE uuuu-MM-dd HH:mm z", Locale.US);
    private static final DateTimeFormatter SECOND = DateTimeFormatter.ofPattern("EEE uuuu-MM-dd HH:mm:ss z", Locale.US);

    private final Invocation session;

    ScheduleListCommand(Invocation session) {
        this.session = session;
    }

    /** One row of the table, as a message. */
    static String sentence(ScheduleStatus status) {
        List<String> parts = new ArrayList<>();
        if (status.run() != null) {
            parts.add(status.follows() ? "follow" : "run " + status.run() + next(status.nextRun(), status));
        }
        if (status.repair() != null) {
            parts.add("repair " + status.repair() + next(status.nextRepair(), status));
        }
        if (parts.isEmpty()) {
            parts.add("as its overrides say");
        }
        if (status.paused()) {
            parts.add("paused");
        }
        return status.export() + ": " + String.join("; ", parts) + (status.due() ? "; due now" : "");
    }

    @Override
    public void run() {
        Schedules schedules = session.workbench().schedules();
        List<Row> rows = new ArrayList<>();
        List<ExportFile> files = session.workbench().exports().tables();
        Map<ExportRef, ScheduleStatus> statuses =
                schedules.statuses(files.stream().map(ExportFile::ref).toList(), ref -> null);
        for (ExportFile file : files) {
            ScheduleStatus status = statuses.get(file.ref());
            // A file that cannot be read may well have a schedule, and whoever watches this list must not miss it.
            if (status != null || file.problem() != null) {
                rows.add(new Row(file, status, session.workbench().history().latestOf(file.ref())));
            }
        }
        if (session.isJson()) {
            rows.forEach(row -> session.print(row::json, List::of));
        } else {
            Table table = new Table("Export", "Work", "When", "Next", "State");
            rows.forEach(row -> row.addTo(table));
            session.terminal().result(table.lines());
        }
        for (ExportFile file : files) {
            RunSummary.Failure mistake = file.problem();
            if (mistake != null) {
                session.terminal().about(file.name()).warn(mistake.problem() + " " + Flags.remedy(mistake));
            }
        }
        session.terminal().note(Line.of(rows.isEmpty() ? howToBegin() : keeper(schedules)));
    }

    private String howToBegin() {
        return "No export in " + session.workbench().exports().folder()
                + " has a schedule. To give one a schedule, add a line such as: schedule: every 1h";
    }

    private String keeper(Schedules schedules) {
        if (schedules.installed()) {
            return "The scheduler is installed with " + schedules.manager()
                    + (schedules.running() ? " and running." : ", but not running.") + " Its log: " + schedules.log();
        }
        return schedules.running()
                ? "A scheduler that was started by hand is running."
                : "No scheduler is running. To have the system keep one: " + session.program() + " schedule install";
    }

    /** @param status null if the schedule cannot be read */
    private record Row(ExportFile file, @Nullable ScheduleStatus status, List<RunRecord> history) {
        private static final Line BROKEN = Line.of(Style.BAD, "has a mistake");

        ObjectNode json() {
            ObjectNode line = status == null
                    ? JsonLines.about(file.name())
                    : JsonLines.object(status).without("ref");
            line.put("file", file.ref().file().toString());
            line.set("lastRun", last(false).map(JsonLines::history).orElse(null));
            line.set("lastRepair", last(true).map(JsonLines::history).orElse(null));
            line.set("outcome", JsonLines.value(outcome()));
            return line.set("failure", JsonLines.value(file.problem()));
        }

        void addTo(Table table) {
            Line name = Line.of(file.name());
            if (status == null) {
                table.row(name, Line.EMPTY, Line.EMPTY, Line.EMPTY, BROKEN);
                return;
            }
            if (status.run() != null) {
                Line next = Line.of(time(status.nextRun(), status));
                table.row(
                        name,
                        Line.of(status.follows() ? "follow" : "run"),
                        Line.of(status.follows() ? "always" : status.run()),
                        next,
                        state(status, false));
            }
            if (status.repair() != null) {
                Line next = Line.of(time(status.nextRepair(), status));
                table.row(name, Line.of("repair"), Line.of(status.repair()), next, state(status, true));
            }
        }

        /** What holds for the whole export is said in its first row. */
        private Line state(ScheduleStatus status, boolean repair) {
            if (!repair || status.run() == null) {
                if (file.problem() != null) {
                    return BROKEN;
                } else if (status.paused()) {
                    return Line.of(Style.FAINT, "paused");
                } else if (status.overdue()) {
                    return Line.of(Style.CAUTION, "overdue since " + time(status.overdueSince(), status));
                }
            }
            return last(repair)
                    .map(last -> HistoryView.state(last, outcome()))
                    .orElse(Line.of(Style.FAINT, "none yet"));
        }

        /** How the table stands, by the newest run, repair or verification that tells. */
        private Verdict.@Nullable Outcome outcome() {
            return history.stream()
                    .map(RunRecord::outcome)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }

        private Optional<RunRecord> last(boolean repair) {
            Set<RunRecord.Kind> kinds =
                    repair ? Set.of(RunRecord.Kind.REPAIR) : Set.of(RunRecord.Kind.RUN, RunRecord.Kind.FOLLOW);
            return history.stream()
                    .filter(record -> kinds.contains(record.kind()))
                    .findFirst();
        }
    }

    private static String next(@Nullable Instant time, ScheduleStatus status) {
        return time == null ? "" : ", next " + time(time, status);
    }

    /** On the schedule's own clock, which is the one that its writer had in mind. */
    private static String time(@Nullable Instant time, ScheduleStatus status) {
        return time == null
                ? ""
                : (time.getEpochSecond() % 60 == 0 ? MINUTE : SECOND).format(time.atZone(status.zone()));
    }
}
