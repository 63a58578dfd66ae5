package dev.tidemark.cli.output;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.api.Warning;
import dev.tidemark.cli.output.Line.Style;
import dev.tidemark.workbench.history.Progress;
import dev.tidemark.workbench.history.ProgressTracker;
import dev.tidemark.workbench.text.Figures;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A run's progress on standard error: a bar on a terminal, and otherwise a plain line every five seconds. */
public final class ProgressDisplay implements Consumer<RunEvent>, AutoCloseable {
    private static final int BAR = 16;
    private static final ScheduledExecutorService TIMER =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("tidemark-progress")
                    .setDaemon(true)
                    .build());

    private final Terminal terminal;
    private final String export;
    private final ProgressTracker tracker = new ProgressTracker();
    private final Set<Warning> warned = new HashSet<>();
    private final Future<?> drawing;
    private final boolean unload;
    private String lastNote = "";
    private boolean closed;

    public ProgressDisplay(Terminal terminal, String export) {
        this(terminal, export, false);
    }

    /** @param unload whether the documents are rows, and the batches streams */
    public ProgressDisplay(Terminal terminal, String export, boolean unload) {
        this.unload = unload;
        this.terminal = terminal.about(export);
        this.export = export;
        long period = terminal.err().isTerminal() ? 200 : 5000;
        terminal.displays().add(this);
        this.drawing = TIMER.scheduleWithFixedDelay(this::draw, period, period, TimeUnit.MILLISECONDS);
    }

    @Override
    public void accept(RunEvent event) {
        tracker.accept(event);
        terminal.log(event);
        if (event instanceof RunEvent.Planned plan && plan.documents() > 0) {
            terminal.note(Line.of(Style.FAINT, export + ": " + describe(plan)));
        } else if (event instanceof RunEvent.Retrying retry) {
            String batch = retry.batch() == null ? "" : ", batch " + retry.batch();
            terminal.caution(Line.of(
                    Style.CAUTION,
                    export + batch + ": " + retry.problem() + " Trying again in " + Figures.duration(retry.delay())
                            + "."));
        } else if (event instanceof RunEvent.Warned warning) {
            warn(List.of(warning.warning()));
        }
    }

    /** No event tells how a verification ended. */
    public void end(VerifySummary summary) {
        warn(summary.warningDetails());
        terminal.log(summary);
    }

    /** What a repair found and fixed, even if it failed afterwards. */
    public Optional<VerifySummary> compared() {
        return tracker.compared();
    }

    /** Shows those that have not been shown yet. */
    public synchronized void warn(List<Warning> warnings) {
        warnings.stream().filter(warned::add).forEach(warning -> terminal.warn(export, warning));
    }

    @Override
    public synchronized void close() {
        closed = true;
        drawing.cancel(false);
        terminal.displays().remove(this);
        terminal.clearStatus();
    }

    static Line line(String export, Progress progress, boolean withBar) {
        Line line = Line.of(export + ": " + Figures.word(progress.stage()));
        RunEvent.Following live = progress.following();
        if (progress.waiting()) {
            return line.and(", waiting for the server");
        } else if (progress.stage() == RunEvent.Stage.FOLLOWING && live != null) {
            return line.and(", " + Figures.count(live.published(), "change") + " published")
                    .and(
                            live.lag().isZero()
                                    ? ""
                                    : "  " + Figures.rate(live.rate()) + "  lag " + Figures.duration(live.lag()));
        } else if (progress.stage() == RunEvent.Stage.LOADING) {
            long loaded = progress.batches().stream()
                    .filter(batch -> batch.stage() == RunEvent.BatchStage.LOADED)
                    .count();
            return line.and(
                    ", " + loaded + " of " + Figures.count(progress.batches().size(), "batch") + " done");
        } else if (progress.stage() != RunEvent.Stage.READING) {
            return line;
        }
        int filled = (int) (progress.fraction() * BAR);
        if (withBar) {
            line = line.and(" ").and(Style.ACCENT, "█".repeat(filled)).and(Style.FAINT, "░".repeat(BAR - filled));
        }
        line = line.and(" " + Figures.percent(progress.fraction()) + "  " + Figures.number(progress.rows()));
        return progress.left() == null
                ? line
                : line.and("  " + Figures.rate(progress.rate()) + "  " + Figures.duration(progress.left()) + " left");
    }

    private String describe(RunEvent.Planned plan) {
        boolean billed = plan.cost().sourceReads() > 0 || plan.cost().bytesBilled() > 0;
        return (plan.resumed() ? "resuming " : "reading ")
                + Figures.count(plan.documents(), unload ? "row" : "document") + " in "
                + Figures.count(plan.batches().size(), unload ? "stream" : "batch")
                + (billed ? ", " + Figures.cost(plan.cost()) : "");
    }

    synchronized void draw() {
        if (closed) {
            return;
        }
        Progress progress = tracker.snapshot();
        Line line = line(export, progress, terminal.err().isTerminal());
        if (terminal.err().isTerminal()) {
            List<ProgressDisplay> open = List.copyOf(terminal.displays());
            if (open.indexOf(this) == 0) {
                terminal.status(
                        open.size() == 1 ? line : line.and(Style.FAINT, "  and " + (open.size() - 1) + " more"));
            }
        } else if (progress.stage() != RunEvent.Stage.FOLLOWING
                || !line.render(false).equals(lastNote)) {
            // A follower may have nothing to do for days.
            terminal.note(line);
            lastNote = line.render(false);
        }
    }
}
