package dev.tidemark.desktop.runs;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.api.Warning;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.workbench.history.Progress;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.text.Verdicts;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How a run stands, in a sentence, with what to do about it. */
public record Outcome(Tone tone, String what, String advice, List<Remedy> remedies) {
    public static final Outcome NONE = new Outcome(Tone.NEUTRAL, "", "");

    public Outcome(Tone tone, String what, String advice) {
        this(tone, what, advice, List.of());
    }

    public static Outcome of(TrackedRun run, RunStatus status) {
        return of(status, run.kind(), run.unloads());
    }

    /** Unloads and followers stage no batches, so their ends are told in other words. */
    public static Outcome of(RunStatus status, RunRecord.Kind kind, boolean unload) {
        Outcome usual = of(status);
        RunSummary summary = status.summary();
        Progress progress = status.progress();
        boolean cut = status.state() == RunState.STOPPED || status.state() == RunState.INTERRUPTED;
        if (kind == RunRecord.Kind.FOLLOW && (cut || status.state().isComplete())) {
            return new Outcome(
                    usual.tone,
                    summary == null ? usual.what : text("outcome.followed", summary.published()),
                    text("outcome.followAgain"));
        } else if (status.state() == RunState.RUNNING
                && usual.what.isEmpty()
                && progress != null
                && progress.following() != null
                && !progress.warnings().isEmpty()) {
            // A run's warnings wait for its end, which a follower does not have.
            return new Outcome(
                    Tone.WARNING,
                    text("outcome.warnings", progress.warnings().size()),
                    String.join("\n", Warning.messages(progress.warnings())),
                    remedies(progress.warnings()));
        } else if (unload && cut) {
            return new Outcome(usual.tone, usual.what, text("outcome.unloadAgain"));
        } else if (unload && status.state() == RunState.SUCCEEDED && summary != null) {
            return new Outcome(usual.tone, text("outcome.unloaded", summary.published()), usual.advice, usual.remedies);
        }
        return usual;
    }

    public static Outcome of(RunStatus status) {
        Tone tone = tone(status);
        RunSummary summary = status.summary();
        VerifySummary verification = status.verification();
        if (status.state() == RunState.STOPPED
                || status.state() == RunState.INTERRUPTED
                || status.state() == RunState.STAGED) {
            return new Outcome(tone, Texts.of("outcome", status.state()), text("outcome.resume"));
        } else if (status.problem() != null) {
            Problem problem = status.problem();
            return new Outcome(
                    tone,
                    verification == null ? problem.cause() : describe(verification) + " " + problem.cause(),
                    problem.remedy(),
                    Stream.concat(problem.remedies().stream(), remedies(status.warnings()).stream())
                            .toList());
        } else if (verification != null) {
            List<String> shared = verification.sharedKeys() == 0
                    ? List.of()
                    : List.of(Verdicts.apart(Map.of(Verdict.Apart.SHARED_KEYS, verification.sharedKeys())));
            return withWarnings(tone, describe(verification), shared, status.warnings());
        } else if (summary != null) {
            return of(tone, summary);
        }
        Progress progress = status.progress();
        return progress == null || progress.retry() == null
                ? new Outcome(tone, "", "")
                : new Outcome(Tone.WARNING, retry(progress.retry()), "");
    }

    public static Tone tone(RunStatus status) {
        return status.state() == RunState.FAILED && status.problem() != null
                ? Tone.of(status.problem())
                : tone(status.state());
    }

    public static Tone tone(RunState state) {
        return switch (state) {
            case QUEUED -> Tone.NEUTRAL;
            case RUNNING, STOPPING -> Tone.ACTIVE;
            case SUCCEEDED -> Tone.GOOD;
            case UNCHECKED -> Tone.INFO;
            case STAGED, STOPPED, INTERRUPTED -> Tone.PAUSED;
            case DIFFERENT, SUPERSEDED -> Tone.WARNING;
            case FAILED -> Tone.BAD;
        };
    }

    static String retry(RunEvent.Retrying retry) {
        return text("outcome.retry", retry.attempt(), retry.problem());
    }

    /** For a place that is not the export's own. */
    public Outcome about(String export) {
        return new Outcome(tone, text("announce.one", export, what), advice, remedies);
    }

    /** Hides the notice if there is nothing to say. */
    public void showIn(Banner notice) {
        notice.show(tone, what, advice, remedies);
        notice.setVisible(!what.isEmpty());
    }

    private static Outcome of(Tone tone, RunSummary summary) {
        String published = summary.resumed()
                ? text("outcome.resumed", summary.read(), summary.published())
                : text("outcome.published", summary.read(), summary.published());
        String work = summary.extra() == 0 ? published : published + " " + text("outcome.extra", summary.extra());
        Verdict verdict = summary.verdict();
        return verdict == null
                ? withWarnings(tone, work, List.of(), summary.warningDetails())
                : withWarnings(
                        tone,
                        work + " " + Verdicts.headline(verdict),
                        Verdicts.details(verdict),
                        summary.warningDetails());
    }

    private static Outcome withWarnings(Tone tone, String what, List<String> details, List<Warning> warnings) {
        return new Outcome(
                tone,
                what,
                Stream.concat(details.stream(), Warning.messages(warnings).stream())
                        .distinct()
                        .collect(joining("\n")),
                remedies(warnings));
    }

    private static List<Remedy> remedies(List<Warning> warnings) {
        return warnings.stream().flatMap(warning -> warning.remedies().stream()).toList();
    }

    private static String describe(VerifySummary verification) {
        if (verification.repaired() > 0) {
            return text(
                    verification.consistent() ? "outcome.repaired" : "outcome.repaired.partly",
                    verification.repaired());
        }
        return verification.consistent()
                ? text("outcome.consistent", verification.documents())
                : text("outcome.different", verification.missing(), verification.stale(), verification.deleted());
    }
}
