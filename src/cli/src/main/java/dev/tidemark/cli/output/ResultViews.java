package dev.tidemark.cli.output;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.cli.output.Line.Style;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.Flags;
import dev.tidemark.workbench.text.Verdicts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How a run, a check and a verification ended. */
public final class ResultViews {
    private static final int SHOWN_KEYS = 10;

    private ResultViews() {}

    /** For a run that succeeded or was staged. */
    public static List<Line> run(RunSummary run) {
        List<Line> lines = new ArrayList<>(List.of(work(run)));
        Verdict verdict = run.verdict();
        if (verdict != null) {
            lines.add(Line.of("  ").and(style(verdict.outcome()), Verdicts.headline(verdict)));
            Verdicts.details(verdict).forEach(detail -> lines.add(Line.of("  " + detail)));
        }
        return lines;
    }

    static Style style(Verdict.Outcome outcome) {
        return switch (outcome) {
            case MATCHES -> Style.GOOD;
            case DIFFERS -> Style.BAD;
            case UNCHECKED -> Style.CAUTION;
        };
    }

    private static Line work(RunSummary run) {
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

    public static List<Line> unload(RunSummary run) {
        return List.of(done(run)
                .and("wrote " + Figures.count(run.published(), "row"))
                .and(Style.FAINT, " (" + Figures.bytes(run.bytes()) + " in " + Figures.duration(run.elapsed()) + ")"));
    }

    /** For a follower that was stopped. */
    public static List<Line> followed(RunSummary run) {
        return run.status() == RunSummary.Status.STOPPED
                ? List.of(done(run)
                        .and("published " + Figures.count(run.published(), "change") + " in "
                                + Figures.duration(run.elapsed())))
                : List.of();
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
        if (summary.sharedKeys() > 0) {
            lines.add(Line.of("  " + Verdicts.apart(Map.of(Verdict.Apart.SHARED_KEYS, summary.sharedKeys()))));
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
        return (run.verdict() == null
                        ? mark(CheckReport.Outcome.OK)
                        : mark(run.verdict().outcome()))
                .and(" ")
                .and(Style.STRONG, run.export())
                .and(": ");
    }

    private static Line mark(Verdict.Outcome outcome) {
        return Line.of(
                style(outcome),
                switch (outcome) {
                    case MATCHES -> "✓";
                    case DIFFERS -> "✗";
                    case UNCHECKED -> "?";
                });
    }

    private static Line mark(CheckReport.Outcome outcome) {
        return switch (outcome) {
            case OK -> Line.of(Style.GOOD, "✓");
            case WARNING -> Line.of(Style.CAUTION, "!");
            case FAILED -> Line.of(Style.BAD, "✗");
        };
    }
}
