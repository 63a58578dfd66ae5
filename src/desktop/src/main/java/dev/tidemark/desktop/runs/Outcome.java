package dev.tidemark.desktop.runs;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.api.Warning;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Banner;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.workbench.history.Progress;
import dev.tidemark.workbench.history.RunRecord;

/** How a run stands, in a sentence, with what to do about it. */
public record Outcome(Tone tone, String what, String advice) {
    public static final Outcome NONE = new Outcome(Tone.NEUTRAL, "", "");

    public static Outcome of(TrackedRun run, RunStatus status) {
        return of(status, run.kind(), run.unloads());
    }

    /** Unloads and followers stage no batches, so their ends are told in other words. */
    public static Outcome of(RunStatus status, RunRecord.Kind kind, boolean unload) {
        Outcome usual = of(status);
        RunSummary summary = status.summary();
        Progress progress = status.progress();
        boolean cut = status.state() == RunState.STOPPED || status.state() == RunState.INTERRUPTED;
        if (kind == RunRecord.Kind.FOLLOW && (cut || status.state() == RunState.SUCCEEDED)) {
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
                    String.join("\n", Warning.messages(progress.warnings())));
        } else if (unload && cut) {
            return new Outcome(usual.tone, usual.what, text("outcome.unloadAgain"));
        } else if (unload && status.state() == RunState.SUCCEEDED && summary != null) {
            return new Outcome(usual.tone, text("outcome.unloaded", summary.published()), usual.advice);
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
            return new Outcome(tone, status.problem().cause(), status.problem().remedy());
        } else if (verification != null) {
            return new Outcome(tone, describe(verification), String.join("\n", verification.warnings()));
        } else if (summary != null) {
            String published = summary.resumed()
                    ? text("outcome.resumed", summary.read(), summary.published())
                    : text("outcome.published", summary.read(), summary.published());
            return new Outcome(
                    tone,
                    summary.extra() == 0 ? published : published + " " + text("outcome.extra", summary.extra()),
                    String.join("\n", summary.warnings()));
        }
        Progress progress = status.progress();
        return progress == null || progress.retry() == null
                ? new Outcome(tone, "", "")
                : new Outcome(Tone.WARNING, retry(progress.retry()), "");
    }

    public static Tone tone(RunStatus status) {
        return switch (status.state()) {
            case QUEUED -> Tone.NEUTRAL;
            case RUNNING, STOPPING -> Tone.ACTIVE;
            case SUCCEEDED -> Tone.GOOD;
            case STAGED, STOPPED, INTERRUPTED -> Tone.PAUSED;
            case DIFFERENT, SUPERSEDED -> Tone.WARNING;
            case FAILED -> status.problem() == null ? Tone.BAD : Tone.of(status.problem());
        };
    }

    static String retry(RunEvent.Retrying retry) {
        return text("outcome.retry", retry.attempt(), retry.problem());
    }

    /** Hides the notice if there is nothing to say. */
    public void showIn(Banner notice) {
        notice.show(tone, what, advice);
        notice.setVisible(!what.isEmpty());
    }

    private static String describe(VerifySummary verification) {
        if (verification.repaired() > 0) {
            return text("outcome.repaired", verification.repaired());
        }
        return verification.consistent()
                ? text("outcome.consistent", verification.documents())
                : text("outcome.different", verification.missing(), verification.stale(), verification.deleted());
    }
}
