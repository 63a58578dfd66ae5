package dev.tidemark.desktop.schedule;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.desktop.runs.Outcome;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.ui.Tone;
import dev.tidemark.workbench.schedules.Schedules;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** The system's part: whether schedules go on while the window is closed. */
public final class SchedulerViewModel {
    private static final Duration PAUSE = Duration.ofSeconds(5);

    /** @param running whether a scheduler is at work for this home, installed or started by hand */
    public record State(boolean installed, boolean running) {}

    private final Schedules schedules;
    private final Background background;
    private final Loader<State> state;
    private final Loader<List<String>> change;

    public SchedulerViewModel(Schedules schedules, Background background) {
        this.schedules = schedules;
        this.background = background;
        state = new Loader<>(background);
        change = new Loader<>(background);
        change.busy().addListener((observable, before, busy) -> {
            if (!busy) {
                look();
            }
        });
        background.every(PAUSE, () -> {
            if (!state.busy().get() && state.problem().get() == null) {
                look();
            }
        });
        look();
    }

    public Loader<State> state() {
        return state;
    }

    /** Its value is what the user should know about the installation. */
    Loader<List<String>> change() {
        return change;
    }

    void install() {
        change.load(schedules::install);
    }

    /** Installs the scheduler unless one is at work. */
    public void ensure(Consumer<Problem> failed) {
        background.start(
                () -> schedules.running() ? List.<String>of() : schedules.install(),
                notes -> {
                    change.show(notes);
                    look();
                },
                problem -> failed.accept(new Problem(
                        text("scheduler.refused", problem.cause()), problem.remedy(), problem.isTransient())));
    }

    void uninstall() {
        change.load(() -> {
            schedules.uninstall();
            return List.of();
        });
    }

    Outcome summary() {
        Problem problem = change.problem().get() == null
                ? state.problem().get()
                : change.problem().get();
        State known = state.value().get();
        if (change.busy().get()) {
            return new Outcome(Tone.ACTIVE, text("scheduler.changing"), "");
        } else if (problem != null) {
            return new Outcome(Tone.of(problem), problem.cause(), problem.remedy());
        } else if (known == null) {
            return Outcome.NONE;
        } else if (!known.installed()) {
            return known.running()
                    ? new Outcome(Tone.INFO, text("scheduler.byHand"), text("scheduler.off.remedy"))
                    : new Outcome(Tone.NEUTRAL, text("scheduler.off"), text("scheduler.off.remedy"));
        }
        String notes = String.join("\n", requireNonNullElse(change.value().get(), List.of()));
        return known.running()
                ? new Outcome(Tone.GOOD, text("scheduler.on"), notes)
                : new Outcome(
                        Tone.WARNING,
                        text("scheduler.idle"),
                        (text("scheduler.idle.remedy", schedules.log()) + "\n" + notes).strip());
    }

    private void look() {
        state.load(() -> new State(schedules.installed(), schedules.running()));
    }
}
