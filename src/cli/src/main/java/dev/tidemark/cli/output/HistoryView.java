package dev.tidemark.cli.output;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.cli.output.Line.Style;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.Verdicts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs, one to a line. */
public final class HistoryView {
    private HistoryView() {}

    /** Where the results do not fit beside the runs, all but a mere watermark go on lines of their own. */
    public static List<Line> lines(List<RunRecord> records, int width) {
        List<Line> wide = table(records, true);
        if (wide.stream().allMatch(line -> line.width() <= width)) {
            return wide;
        }
        Iterator<Line> narrow = table(records, false).iterator();
        List<Line> lines = new ArrayList<>(List.of(narrow.next()));
        for (RunRecord record : records) {
            lines.add(narrow.next());
            if (record.kind() != RunRecord.Kind.RUN
                    || record.state() == RunRecord.State.FAILED
                    || isUnmatched(record.outcome())) {
                lines.addAll(Line.of(Style.FAINT, "  " + kind(record) + result(record))
                        .wrap(width, 2));
            }
        }
        return lines;
    }

    /** Success is never shown plainly for a table that is not known to match. */
    public static Line state(RunRecord record, Verdict.@Nullable Outcome outcome) {
        return record.state() == RunRecord.State.SUCCEEDED && outcome != null && isUnmatched(outcome)
                ? Line.of(ResultViews.style(outcome), Figures.word(outcome))
                : Line.of(style(record.state()), Figures.word(record.state()));
    }

    private static boolean isUnmatched(Verdict.@Nullable Outcome outcome) {
        return outcome != null && outcome != Verdict.Outcome.MATCHES;
    }

    private static List<Line> table(List<RunRecord> records, boolean withResults) {
        Table table = new Table("Started (UTC)", "Export", "State", "Read", "Published", "Time", "Result")
                .alignRight(3, 4, 5);
        for (RunRecord record : records) {
            RunSummary summary = record.summary();
            boolean published = summary != null && summary.status() == RunSummary.Status.SUCCEEDED;
            table.row(
                    Line.of(Figures.time(record.started()).replace(" UTC", "")),
                    Line.of(record.export()),
                    state(record, record.outcome()),
                    Line.of(Figures.number(summary == null ? record.rows() : summary.read())),
                    Line.of(summary != null && published ? Figures.number(summary.published()) : ""),
                    Line.of(Figures.duration(Duration.between(record.started(), record.updated()))),
                    Line.of(withResults ? kind(record) + result(record) : ""));
        }
        return table.lines();
    }

    private static String kind(RunRecord record) {
        return record.kind() == RunRecord.Kind.RUN ? "" : Figures.word(record.kind()) + ": ";
    }

    private static String result(RunRecord record) {
        VerifySummary verification = record.verification();
        RunSummary summary = record.summary();
        if (verification != null) {
            return (summary == null || summary.failure() == null
                            ? ""
                            : summary.failure().problem() + " ") + Figures.number(verification.missing()) + " missing, "
                    + Figures.number(verification.stale()) + " stale, " + Figures.number(verification.deleted())
                    + " deleted";
        } else if (summary != null
                && record.kind() == RunRecord.Kind.FOLLOW
                && record.state() == RunRecord.State.STOPPED) {
            return "published " + Figures.count(summary.published(), "change");
        } else if (summary == null) {
            return "";
        } else if (summary.failure() != null) {
            return summary.status() == RunSummary.Status.STOPPED
                    ? ""
                    : summary.failure().problem();
        }
        Verdict verdict = summary.verdict();
        if (verdict != null && isUnmatched(verdict.outcome())) {
            return requireNonNullElse(verdict.reason(), Verdicts.headline(verdict));
        }
        return Stream.of(
                        verdict == null ? "" : "matches",
                        summary.watermark() == null ? "" : "watermark " + Figures.position(summary.watermark()))
                .filter(part -> !part.isEmpty())
                .collect(joining(", "));
    }

    private static Style style(RunRecord.State state) {
        return switch (state) {
            case SUCCEEDED -> Style.GOOD;
            case RUNNING, STAGED -> Style.ACCENT;
            case STOPPED, SUPERSEDED, INTERRUPTED -> Style.CAUTION;
            case FAILED -> Style.BAD;
        };
    }
}
