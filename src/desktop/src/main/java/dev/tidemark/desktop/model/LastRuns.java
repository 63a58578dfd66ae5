package dev.tidemark.desktop.model;

import static java.util.Objects.requireNonNull;

import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.LastRun;
import dev.tidemark.workbench.history.RunRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/**
 * What each destination knows of a last run that another machine made. Asking may be billed, so only scheduled
 * exports and the previewed one are asked about, one at a time and seldom.
 */
public final class LastRuns {
    static final Duration KEPT = Duration.ofMinutes(5);
    private static final Duration CLOCKS_APART = Duration.ofSeconds(5);
    private static final int RUNS_COMPARED = 100;

    /** @param run null if there was none, or if asking failed */
    public record Answer(
            ExportFile export,
            Instant asked,
            @Nullable LastRun run,
            @Nullable Problem problem) {}

    private final Function<ExportRef, Optional<LastRun>> destination;
    private final ExportList exports;
    private final Previews previews;
    private final ObservableValue<Instant> now;
    private final Background background;
    private final ObjectProperty<Map<ExportRef, Answer>> answers = new SimpleObjectProperty<>(Map.of());
    private boolean asking;

    /** @param destination called off the JavaFX thread */
    public LastRuns(
            Function<ExportRef, Optional<LastRun>> destination,
            ExportList exports,
            Previews previews,
            ObservableValue<Instant> now,
            Background background) {
        this.destination = destination;
        this.exports = exports;
        this.previews = previews;
        this.now = now;
        this.background = background;
        List.of(exports.files(), previews.current().value(), now)
                .forEach(input -> input.addListener((observable, before, after) -> askNext()));
    }

    /** The destination's last run, unless this machine made it. Blocks. */
    static Optional<LastRun> elsewhere(Workbench workbench, ExportRef ref) {
        return workbench
                .operations()
                .lastRun(ref)
                .filter(last ->
                        workbench.history().of(ref, RUNS_COMPARED).stream().noneMatch(here -> made(here, last)));
    }

    /** An unload keeps no state. A DuckDB file is this machine's, and opening it could keep a run out. */
    public static boolean canTell(ExportOutline outline) {
        return outline.sharesState();
    }

    public ReadOnlyObjectProperty<Map<ExportRef, Answer>> answers() {
        return answers;
    }

    public @Nullable LastRun of(ExportRef ref) {
        Answer answer = answers.get().get(ref);
        return answer == null ? null : answer.run();
    }

    /** Has these exports asked about again. */
    public void forget(Predicate<ExportRef> untrue) {
        Map<ExportRef, Answer> kept = new HashMap<>(answers.get());
        kept.keySet().removeIf(untrue);
        answers.set(kept);
        askNext();
    }

    /** Whether the first answer has yet to come. */
    boolean awaits(ExportFile export) {
        return isWanted(export) && !answers.get().containsKey(export.ref());
    }

    private void askNext() {
        if (!asking) {
            exports.files().get().stream()
                    .filter(export -> isWanted(export) && isOutdated(export))
                    .findFirst()
                    .ifPresent(this::ask);
        }
    }

    private void ask(ExportFile export) {
        asking = true;
        background.start(
                () -> destination.apply(export.ref()),
                run -> keep(new Answer(export, now.getValue(), run.orElse(null), null)),
                problem -> keep(new Answer(export, now.getValue(), null, problem)));
    }

    private void keep(Answer answer) {
        Map<ExportRef, Answer> next = new HashMap<>(answers.get());
        next.put(answer.export().ref(), answer);
        asking = false;
        answers.set(next);
        askNext();
    }

    private boolean isWanted(ExportFile export) {
        ExportOutline outline = export.outline();
        Previews.Previewed previewed = previews.current().value().get();
        return outline != null
                && canTell(outline)
                && (outline.schedule() != null
                        || (previewed != null && previewed.export().ref().equals(export.ref())));
    }

    /** What needs fixing is not tried again by the clock: it may be a secret that the user has declined to type. */
    private boolean isOutdated(ExportFile export) {
        Answer answer = answers.get().get(export.ref());
        if (answer == null || !place(answer.export()).equals(place(export))) {
            return true;
        }
        return (answer.problem() == null || answer.problem().isTransient())
                && !answer.asked().plus(KEPT).isAfter(now.getValue());
    }

    /** The history has no id for what repairs and followers publish, so those are known by their time. */
    private static boolean made(RunRecord here, LastRun last) {
        if (here.kind() == RunRecord.Kind.REPAIR || here.kind() == RunRecord.Kind.FOLLOW) {
            return last.lastSuccess().isAfter(here.started().minus(CLOCKS_APART))
                    && last.lastSuccess().isBefore(here.updated().plus(CLOCKS_APART));
        }
        return last.isOf(here.summary());
    }

    private static String place(ExportFile export) {
        return requireNonNull(export.outline()).destination();
    }
}
