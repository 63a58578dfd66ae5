package dev.tidemark.cli.output;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.api.Warning;
import dev.tidemark.cli.output.Line.Style;
import dev.tidemark.cli.output.TerminalLog.Severity;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.Flags;
import dev.tidemark.workbench.text.JsonLines;
import dev.tidemark.workbench.text.Verdicts;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * Results go to standard output. All else goes to standard error: for people, above a status line that is redrawn in
 * place, or as a {@linkplain TerminalLog log}.
 */
public final class Terminal {
    private static final String ERROR = "Error: ";
    private static final ThreadLocal<List<Line>> HELD = new ThreadLocal<>();

    /** What all views of one terminal share, and lock. */
    private static final class Screen {
        volatile Channel out;
        volatile Channel err;
        volatile boolean json;
        volatile boolean timed;

        final List<ProgressDisplay> displays = new CopyOnWriteArrayList<>();
        boolean statusShown;

        Screen(Channel out, Channel err) {
            this.out = out;
            this.err = err;
        }
    }

    private final Screen screen;
    private final TerminalLog log;

    public Terminal(Channel out, Channel err) {
        this(new Screen(out, err), new TerminalLog());
    }

    private Terminal(Screen screen, TerminalLog log) {
        this.screen = screen;
        this.log = log;
    }

    /** The same terminal, whose log entries are labelled with this export, unless that is empty. */
    public Terminal about(String export) {
        Terminal view = new Terminal(screen, log.copy());
        view.label("export", export);
        return view;
    }

    public void label(String name, String value) {
        log.label(name, value);
    }

    /** From now on, each line of standard error is an entry of the log. */
    public void logAsJson() {
        screen.err = screen.err.scrolling();
        screen.json = true;
    }

    /** From now on, messages tell their time and none is drawn over: for work that is read later, or runs side by side. */
    public void keepRecord() {
        screen.err = screen.err.scrolling();
        screen.timed = true;
    }

    /** From now on, both streams are this one. */
    public void redirect(OutputStream stream) {
        screen.out = new Channel(stream, 0, false);
        screen.err = screen.out;
    }

    public Channel out() {
        return screen.out;
    }

    public Channel err() {
        return screen.err;
    }

    /** How wide a result may be. A file or a pipe gets all of it. */
    public int width() {
        return out().width();
    }

    public void result(Line line) {
        result(List.of(line));
    }

    public void result(List<Line> lines) {
        List<Line> held = HELD.get();
        if (held != null) {
            held.addAll(lines);
            return;
        }
        synchronized (screen) {
            clearStatus();
            lines.forEach(out()::print);
        }
    }

    /** Adds the results of work on this thread to a list, in place of printing them. */
    public <T> T holdingResults(List<Line> results, Supplier<T> work) {
        HELD.set(results);
        try {
            return work.get();
        } finally {
            HELD.remove();
        }
    }

    /** Those that are open, oldest first. They have one status line between them. */
    List<ProgressDisplay> displays() {
        return screen.displays;
    }

    /** With the time in front, if a record is being kept. */
    public Line timed(Line line) {
        return screen.timed
                ? Line.of(Style.FAINT, Figures.time(Instant.now()) + "  ").and(line)
                : line;
    }

    public void note(Line line) {
        say(Severity.INFO, line.render(false), Map.of(), List.of(line), 2);
    }

    /** A setback that may well pass. */
    public void caution(Line line) {
        say(Severity.WARNING, line.render(false), Map.of(), List.of(line), 2);
    }

    public void warn(String message) {
        warn(message, Map.of());
    }

    /** For one that is about no single export. */
    public void warn(Warning warning) {
        warn(Flags.message(warning), Map.of("code", warning.code()));
    }

    public void warn(String export, Warning warning) {
        warn(export + ": " + Flags.message(warning), Map.of("code", warning.code()));
    }

    private void warn(String message, Map<String, ?> details) {
        Line line = Line.of(Style.CAUTION, "Warning: ").and(message);
        say(Severity.WARNING, message, details, List.of(line), 2);
    }

    public void fail(RunSummary.Failure failure) {
        String problem = failure.problem();
        String remedy = Flags.remedy(failure);
        Line first = Line.of(Style.BAD, ERROR).and(problem);
        say(
                Severity.ERROR,
                (problem + " " + remedy).strip(),
                Map.of("code", failure.code(), "problem", problem, "remedy", remedy),
                remedy.isEmpty() ? List.of(first) : List.of(first, Line.of(" ".repeat(ERROR.length()) + remedy)),
                ERROR.length());
    }

    /** What {@code --debug} adds. A stack trace stays one entry of the log. */
    public void debug(String text) {
        List<Line> lines = text.replace("\t", "    ").lines().map(Line::of).toList();
        say(Severity.DEBUG, text.stripTrailing(), Map.of(), lines, 2);
    }

    /** Adds to the log what people see from the prompt and the result: that work began, and how it went. */
    void log(RunEvent event) {
        if (event instanceof RunEvent.Started started) {
            label("runId", started.runId());
            say(Severity.INFO, started.export() + ": started", Map.of(), List.of(), 0);
        } else if (event instanceof RunEvent.Finished end && end.summary().failure() == null) {
            RunSummary run = end.summary();
            String message = run.export() + ": " + Figures.word(run.status()) + ", read " + Figures.number(run.read())
                    + ", published " + Figures.number(run.published());
            Verdict verdict = run.verdict();
            boolean differs = verdict != null && verdict.outcome() == Verdict.Outcome.DIFFERS;
            say(
                    differs ? Severity.WARNING : Severity.INFO,
                    verdict == null ? message : message + ". " + Verdicts.headline(verdict),
                    Map.of("result", JsonLines.run(run)),
                    List.of(),
                    0);
        }
    }

    void log(VerifySummary found) {
        String message = found.export() + ": " + Figures.number(found.missing()) + " missing, "
                + Figures.number(found.stale()) + " stale, " + Figures.number(found.deleted()) + " deleted, "
                + Figures.number(found.repaired()) + " repaired";
        say(
                found.consistent() ? Severity.INFO : Severity.WARNING,
                message,
                Map.of("result", JsonLines.object(found)),
                List.of(),
                0);
    }

    /** Holds back other output, as while the user types. */
    public <T> T alone(Supplier<T> action) {
        synchronized (screen) {
            clearStatus();
            return action.get();
        }
    }

    /** Says what is being waited for, where that leaves no trace afterwards. */
    public void status(Line line) {
        synchronized (screen) {
            if (err().isTerminal()) {
                err().overwrite(line);
                screen.statusShown = true;
            }
        }
    }

    public void clearStatus() {
        synchronized (screen) {
            if (screen.statusShown) {
                err().overwrite(Line.EMPTY);
                screen.statusShown = false;
            }
        }
    }

    private void say(Severity severity, String message, Map<String, ?> details, List<Line> forPeople, int indent) {
        synchronized (screen) {
            if (screen.json) {
                if (!message.isBlank()) {
                    err().print(log.entry(severity, message, details));
                }
                return;
            }
            for (Line line : forPeople) {
                clearStatus();
                timed(line).wrap(err().width(), indent).forEach(err()::print);
            }
        }
    }
}
