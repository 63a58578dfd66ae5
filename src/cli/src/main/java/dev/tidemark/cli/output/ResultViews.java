package dev.tidemark.cli.output;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.cli.output.Line.Style;
import dev.tidemark.workbench.text.Flags;
import java.util.ArrayList;
import java.util.List;

/** How a run, a check and a verification ended. */
public final class ResultViews {
    private static final int SHOWN_KEYS = 10;

    private ResultViews() {}

    /** For a run that succeeded or was staged. */
    public static Line run(RunSummary run) {
        Line line = done(run);
        if (run.status() == RunSummary.Status.STAGED) {
            return line.and("staged " + Figures.bytes(run.bytes()) + " in " + Figures.duration(run.elapsed())
                    + ". Run the export again to publish it.");
        }
        String published = run.published() == 0 ? "nothing new" : "published " + Figures.count(run.published(), "row");
        return line.and(published
                        + (run.extra() == 0 ? "" : ", " + Figures.number(run.extra()) + " with values in _extra"))
                .and(
                        Style.FAINT,
                        " (" + (run.resumed() ? "resumed, " : "") + "read " + Figures.number(run.read()) + " in "
                                + Figures.duration(run.elapsed())
                                + (run.watermark() == null ? "" : ", watermark " + Figures.position(run.watermark()))
                                + ")");
    }

    public static Line unload(RunSummary run) {
        return done(run)
                .and("wrote " + Figures.count(run.published(), "row"))
                .and(Style.FAINT, " (" + Figures.bytes(run.bytes()) + " in " + Figures.duration(run.elapsed()) + ")");
    }

    /** For a follower that was stopped. */
    public static Line followed(RunSummary run) {
        return done(run)
                .and("published " + Figures.count(run.published(), "change") + " in "
                        + Figures.duration(run.elapsed()));
    }

    public static List<Line> check(CheckReport report, int width) {
        Table table = new Table().indented();
        for (CheckReport.Finding finding : report.findings()) {
            table.row(mark(finding.outcome()).and(" " + finding.subject()), Line.of(finding.detail()));
            if (!Flags.remedy(finding).isEmpty()) {
                table.row(Line.EMPTY, Line.of(Style.ACCENT, "→ " + Flags.remedy(finding)));
            }
        }
        long failed = report.findings().stream()
                .filter(finding -> finding.outcome() == CheckReport.Outcome.FAILED)
                .count();
        List<Line> lines = new ArrayList<>();
        lines.add(Line.of(Style.STRONG, report.export())
                .and(failed == 0 ? ": ready" : ": " + Figures.count(failed, "problem") + " to fix"));
        lines.addAll(table.wrapped(width));
        return lines;
    }

    public static List<Line> verification(VerifySummary summary) {
        boolean differs = summary.missing() + summary.stale() + summary.deleted() > 0;
        String verdict = summary.consistent() ? "the table matches the source" : "the table differs from the source";
        List<Line> lines = new ArrayList<>();
        lines.add(mark(summary.consistent() ? CheckReport.Outcome.OK : CheckReport.Outcome.FAILED)
                .and(" ")
                .and(Style.STRONG, summary.export())
                .and(": "
                        + (summary.repaired() > 0 ? "repaired " + Figures.count(summary.repaired(), "key") + "; " : "")
                        + verdict)
                .and(Style.FAINT, " (compared " + Figures.count(summary.documents(), "document") + ")"));
        if (differs) {
            Table table = new Table().alignRight(1).indented();
            table.row(
                    "missing",
                    Figures.number(summary.missing()),
                    keys(summary, VerifySummary.Kind.MISSING, summary.missing()));
            table.row(
                    "stale", Figures.number(summary.stale()), keys(summary, VerifySummary.Kind.STALE, summary.stale()));
            table.row(
                    "deleted",
                    Figures.number(summary.deleted()),
                    keys(summary, VerifySummary.Kind.DELETED, summary.deleted()));
            lines.addAll(table.lines());
        }
        if (summary.pending() > 0 && summary.repaired() == 0) {
            lines.add(Line.of("  The next run brings " + Figures.number(summary.pending()) + " of these."));
        }
        return lines;
    }

    private static String keys(VerifySummary summary, VerifySummary.Kind kind, long count) {
        List<String> keys = summary.differences().stream()
                .filter(difference -> difference.kind() == kind)
                .map(VerifySummary.Difference::key)
                .limit(SHOWN_KEYS)
                .toList();
        return String.join(", ", keys) + (count > keys.size() && !keys.isEmpty() ? ", …" : "");
    }

    private static Line done(RunSummary run) {
        return mark(CheckReport.Outcome.OK)
                .and(" ")
                .and(Style.STRONG, run.export())
                .and(": ");
    }

    private static Line mark(CheckReport.Outcome outcome) {
        return switch (outcome) {
            case OK -> Line.of(Style.GOOD, "✓");
            case WARNING -> Line.of(Style.CAUTION, "!");
            case FAILED -> Line.of(Style.BAD, "✗");
        };
    }
}
