package dev.tidemark.desktop.runs;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.RunEvent;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.RunStatus;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.workbench.history.Progress;
import dev.tidemark.workbench.history.RunRecord;
import dev.tidemark.workbench.text.Figures;
import java.util.stream.Stream;

/**
 * One row of the table of runs, as text.
 *
 * @param detail what is worth reading beyond the figures: an outcome, a retry or a job's id
 * @param link the job's page in the warehouse's console, or empty
 */
record RunLine(
        String name,
        Tone tone,
        String stage,
        double progress,
        String rows,
        String size,
        String rate,
        String left,
        String detail,
        String link) {

    static RunLine of(TrackedRun run, RunStatus status) {
        String name = run.kind() == RunRecord.Kind.RUN && !run.options().reload()
                ? run.export()
                : text("runs.named", run.export(), TrackedRun.kindName(run.kind(), run.options()));
        Outcome outcome = Outcome.of(run, status);
        Progress progress = status.progress();
        String state = Texts.of("state", status.state());
        boolean whole = status.state().isComplete();
        if (progress == null) {
            return new RunLine(name, outcome.tone(), state, whole ? 1 : 0, "", "", "", "", outcome.what(), "");
        }
        boolean running = status.state() == RunState.RUNNING;
        if (progress.following() != null && progress.stage() == RunEvent.Stage.FOLLOWING) {
            return following(name, status, progress.following(), progress.retry() != null, outcome);
        }
        return new RunLine(
                name,
                running && progress.waiting() ? Tone.WARNING : outcome.tone(),
                !running
                        ? state
                        : progress.waiting()
                                ? text("state.waiting")
                                : progress.retry() != null
                                        ? text("state.retrying")
                                        : Texts.of("stage", progress.stage()),
                whole ? 1 : progress.fraction(),
                Figures.number(progress.rows()),
                Figures.bytes(progress.bytes()),
                running && progress.rate() > 0 ? Figures.rate(progress.rate()) : "",
                running && progress.left() != null ? Figures.duration(progress.left()) : "",
                !running
                        ? outcome.what()
                        : progress.waiting()
                                ? (text("runs.waiting") + " " + outcome.what()).strip()
                                : outcome.what().isEmpty() ? remarks(run, progress) : outcome.what(),
                "");
    }

    /** A read stream of an unload. It is not resumed, so one that was cut short is just that. */
    static RunLine ofStream(Progress.Batch stream, boolean live) {
        RunEvent.Retrying retry = live ? stream.retry() : null;
        boolean done = stream.stage().compareTo(RunEvent.BatchStage.STAGED) >= 0;
        boolean reading = live && stream.stage() == RunEvent.BatchStage.READING;
        String stage = done ? "stream.written" : reading ? "batch.reading" : live ? "batch.waiting" : "state.stopped";
        return new RunLine(
                text("runs.stream", stream.number()),
                retry != null ? Tone.WARNING : done ? Tone.GOOD : reading ? Tone.ACTIVE : Tone.NEUTRAL,
                text(retry == null ? stage : "state.retrying"),
                stream.fraction(),
                Figures.number(stream.rows()),
                Figures.bytes(stream.bytes()),
                "",
                "",
                retry == null ? "" : Outcome.retry(retry),
                "");
    }

    /** @param live whether the run goes on. If not, nothing is being read, loaded or retried any more. */
    static RunLine of(Progress.Batch batch, boolean live) {
        RunEvent.Retrying retry = live ? batch.retry() : null;
        RunEvent.JobChanged job = retry == null ? batch.job() : null;
        RunEvent.BatchStage stage = live ? batch.stage() : atRest(batch.stage());
        // A run that finds nothing loads nothing, so its batches end here.
        boolean empty = stage == RunEvent.BatchStage.STAGED && batch.rows() == 0;
        Tone tone =
                switch (stage) {
                    case WAITING -> Tone.NEUTRAL;
                    case READING, LOADING -> Tone.ACTIVE;
                    case STAGED -> empty ? Tone.GOOD : Tone.PAUSED;
                    case LOADED -> Tone.GOOD;
                };
        return new RunLine(
                text("runs.batch", batch.number()),
                retry == null ? tone : Tone.WARNING,
                retry != null ? text("state.retrying") : empty ? text("batch.empty") : Texts.of("batch", stage),
                batch.fraction(),
                Figures.number(batch.rows()),
                Figures.bytes(batch.bytes()),
                "",
                "",
                retry != null ? Outcome.retry(retry) : job != null ? job.jobId() : batch.description(),
                job == null ? "" : link(job));
    }

    static RunLine of(int number, RunEvent.JobChanged job, boolean live) {
        boolean unknown = !live && job.state() == RunEvent.JobState.RUNNING;
        Tone tone =
                switch (job.state()) {
                    case RUNNING -> live ? Tone.ACTIVE : Tone.NEUTRAL;
                    case LOADED -> Tone.GOOD;
                    case FAILED -> Tone.BAD;
                };
        return new RunLine(
                text("runs.job", number),
                tone,
                unknown ? text("job.unknown") : Texts.of("job", job.state()),
                job.state() == RunEvent.JobState.LOADED ? 1 : 0,
                Figures.number(job.rows()),
                Figures.bytes(job.bytes()),
                "",
                "",
                job.jobId(),
                link(job));
    }

    private static RunLine following(
            String name, RunStatus status, RunEvent.Following pace, boolean troubled, Outcome outcome) {
        boolean running = status.state() == RunState.RUNNING;

        return new RunLine(
                name,
                outcome.tone(),
                running ? text(troubled ? "state.waiting" : "stage.following") : Texts.of("state", status.state()),
                1,
                Figures.number(pace.published()),
                "",
                running && !troubled ? Figures.rate(pace.rate()) : "",
                "",
                running && !troubled
                        ? text("runs.following", Figures.duration(pace.lag()), pace.changes())
                        : running ? text("runs.waiting") + " " + outcome.what() : outcome.what(),
                "");
    }

    private static RunEvent.BatchStage atRest(RunEvent.BatchStage stage) {
        return switch (stage) {
            case WAITING, READING -> RunEvent.BatchStage.WAITING;
            case STAGED, LOADING -> RunEvent.BatchStage.STAGED;
            case LOADED -> stage;
        };
    }

    /** The history is a file that others can write, so only a web address is handed to the browser. */
    private static String link(RunEvent.JobChanged job) {
        return job.link() != null && job.link().startsWith("https://") ? job.link() : "";
    }

    private static String remarks(TrackedRun run, Progress progress) {
        return Stream.of(
                        run.own() ? "" : text("runs.outside"),
                        progress.resumed() ? text("runs.resumed") : "",
                        progress.documents() > 0 ? text("runs.planned", progress.documents()) : "",
                        progress.retries() > 0 ? text("runs.retries", progress.retries()) : "")
                .filter(remark -> !remark.isEmpty())
                .collect(joining(" · "));
    }
}
