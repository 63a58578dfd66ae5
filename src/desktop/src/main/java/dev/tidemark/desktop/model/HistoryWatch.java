package dev.tidemark.desktop.model;

import com.google.common.collect.Maps;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.History;
import dev.tidemark.workbench.history.Progress;
import dev.tidemark.workbench.history.RunRecord;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** Reads the shared history, for each export's last run and to put the runs of other processes on the board. */
public final class HistoryWatch {
    private static final int RECENT = 200;

    private record Seen(RunRecord run, @Nullable Progress progress) {}

    private record Look(List<RunRecord> latest, List<RunRecord> outcomes, List<Seen> changed) {}

    private final History history;
    private final RunBoard board;
    private final Predicate<ExportRef> unloads;
    private final Background background;
    private final ObjectProperty<Map<ExportRef, RunRecord>> latest = new SimpleObjectProperty<>(Map.of());
    private final ObjectProperty<Map<ExportRef, RunRecord>> outcomes = new SimpleObjectProperty<>(Map.of());
    private final ObjectProperty<@Nullable Problem> problem = new SimpleObjectProperty<>();
    private final Map<Long, TrackedRun> active = new HashMap<>();

    /** Used by one look at a time, off the JavaFX thread. Null before the first. */
    private volatile @Nullable Set<RunRecord> known;

    private boolean looking;
    private boolean wantedAgain;

    public HistoryWatch(History history, RunBoard board, Predicate<ExportRef> unloads, Background background) {
        this.history = history;
        this.board = board;
        this.unloads = unloads;
        this.background = background;
        board.whenEnded(run -> reload());
    }

    public ReadOnlyObjectProperty<Map<ExportRef, RunRecord>> latest() {
        return latest;
    }

    /** For each export, the newest record that tells how its table stands. */
    public ReadOnlyObjectProperty<Map<ExportRef, RunRecord>> outcomes() {
        return outcomes;
    }

    public ReadOnlyObjectProperty<@Nullable Problem> problem() {
        return problem;
    }

    public void reload() {
        wantedAgain = looking;
        if (!looking) {
            looking = true;
            background.start(this::look, this::show, failure -> {
                looking = false;
                problem.set(failure);
            });
        }
    }

    private Look look() {
        List<RunRecord> last = history.latest();
        List<RunRecord> compared = history.latestOutcomes();
        List<RunRecord> recent = history.recent(RECENT);
        Set<RunRecord> before = known;
        // Of what happened before the window opened, only unfinished work and a table that differs are worth a row.
        Predicate<RunRecord> isNews = before == null
                ? run -> RunState.of(run).isActive()
                        || (((RunState.of(run).isUnfinished() && last.contains(run))
                                        || (RunState.of(run) == RunState.DIFFERENT && compared.contains(run)))
                                && Files.exists(run.ref().file()))
                : run -> !run.own() && !before.contains(run);
        List<Seen> changed = recent.stream()
                .filter(isNews)
                .filter(run -> !run.own() || !RunState.of(run).isActive())
                .sorted(Comparator.comparingLong(RunRecord::id))
                .map(run -> new Seen(run, history.progress(run.id()).orElse(null)))
                .toList();
        known = Set.copyOf(recent);
        return new Look(last, compared, changed);
    }

    private void show(Look look) {
        problem.set(null);
        outcomes.set(Maps.uniqueIndex(look.outcomes(), RunRecord::ref));
        latest.set(Maps.uniqueIndex(look.latest(), RunRecord::ref));
        for (Seen seen : look.changed()) {
            TrackedRun run = active.remove(seen.run().id());
            if (run == null) {
                run = new TrackedRun(
                        seen.run().ref(),
                        seen.run().kind(),
                        seen.run().options().toRunOptions(),
                        false,
                        unloads.test(seen.run().ref()));
                board.add(run);
            }
            board.update(run, RunStatus.of(seen.run()).with(seen.progress()));
            if (run.state().isActive()) {
                active.put(seen.run().id(), run);
            }
        }
        looking = false;
        if (wantedAgain) {
            reload();
        }
    }
}
