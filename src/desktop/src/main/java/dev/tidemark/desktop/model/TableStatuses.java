package dev.tidemark.desktop.model;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Health;
import dev.tidemark.api.TableStatus;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Poll;
import dev.tidemark.workbench.editing.ExportFile;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.members.Member;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/**
 * How each table stands, whichever machine has run it. This machine's copies show at once and follow its own runs. The
 * destinations, which bill nothing for it, are asked at the start and now and then.
 */
public final class TableStatuses {
    static final Duration KEPT = Duration.ofMinutes(5);
    private static final Duration KEPT_WHILE_FOLLOWED = Duration.ofMinutes(1);
    /** Tables that have a copy are drawn first, since starting the clients takes seconds of processor time. */
    private static final Duration AFTER_SHOWING = Duration.ofSeconds(2);

    private static final Duration COPIES_PAUSE = Duration.ofSeconds(15);
    /** Few enough for the first answers to show soon. */
    private static final int ASKED_AT_ONCE = 32;

    /** Both block. */
    public interface Reader {
        Map<ExportRef, TableStatus> cached();

        List<TableStatus> ask(List<ExportRef> tables);
    }

    /** @param outline what the export's settings were then */
    private record Answer(
            ExportOutline outline, Instant asked, @Nullable TableStatus status) {}

    private final Reader reader;
    private final ObservableValue<List<ExportFile>> tables;
    private final ObservableValue<Instant> now;
    private final Background background;
    private final Poll<Optional<Map<ExportRef, TableStatus>>> cached;
    private final Map<ExportRef, Answer> answers = new HashMap<>();
    private final Set<ExportRef> untrue = new HashSet<>();
    private final ObjectProperty<Map<ExportRef, TableStatus>> known = new SimpleObjectProperty<>(Map.of());
    private final BooleanProperty asking = new SimpleBooleanProperty();
    private boolean shown;

    public TableStatuses(
            Reader reader,
            ObservableValue<List<ExportFile>> tables,
            ObservableValue<Instant> now,
            Background background) {
        this.reader = reader;
        this.tables = tables;
        this.now = now;
        this.background = background;
        cached = new Poll<>(background, Optional.empty(), () -> () -> Optional.of(reader.cached()));
        cached.value().addListener((observable, before, after) -> publish());
        tables.addListener((observable, before, after) -> {
            if (before.isEmpty()) {
                background.after(AFTER_SHOWING, () -> {
                    shown = true;
                    askNext();
                });
            }
            askNext();
        });
        now.addListener((observable, before, after) -> askNext());
        // Followers of other processes renew their copies without a run ending.
        background.every(COPIES_PAUSE, this::reload);
        reload();
    }

    public ReadOnlyObjectProperty<Map<ExportRef, TableStatus>> known() {
        return known;
    }

    public ReadOnlyBooleanProperty asking() {
        return asking;
    }

    public void askAll() {
        forget(ref -> true);
    }

    /** Has the destinations of these exports asked again. */
    public void forget(Predicate<ExportRef> outdated) {
        tables.getValue().stream().map(ExportFile::ref).filter(outdated).forEach(untrue::add);
        askNext();
    }

    /** For when a run on this machine has ended. */
    void reload() {
        cached.request();
    }

    /** Whether nothing is known of it, and its destination has yet to answer. */
    boolean awaits(ExportFile export) {
        return !known.get().containsKey(export.ref()) && !answers.containsKey(export.ref());
    }

    private void askNext() {
        if (asking.get() || cached.value().get().isEmpty()) {
            return;
        }
        List<ExportFile> due = tables.getValue().stream()
                .filter(this::isDue)
                .limit(ASKED_AT_ONCE)
                .toList();
        if (!due.isEmpty()) {
            List<ExportRef> refs = due.stream().map(ExportFile::ref).toList();
            refs.forEach(untrue::remove);
            asking.set(true);
            background.start(() -> reader.ask(refs), statuses -> keep(due, statuses), problem -> keep(due, List.of()));
        }
    }

    private void keep(List<ExportFile> asked, List<TableStatus> statuses) {
        for (int index = 0; index < asked.size(); index++) {
            ExportFile export = asked.get(index);
            answers.put(
                    export.ref(),
                    new Answer(
                            requireNonNull(export.outline()),
                            now.getValue(),
                            statuses.isEmpty() ? null : statuses.get(index)));
        }
        asking.set(false);
        publish();
    }

    private void publish() {
        Map<ExportRef, TableStatus> next = new HashMap<>(cached.value().get().orElseThrow());
        answers.forEach((ref, answer) -> {
            if (answer.status() != null) {
                next.merge(ref, answer.status(), (copy, read) -> copy.asOf().isAfter(read.asOf()) ? copy : read);
            }
        });
        known.set(next);
        askNext();
    }

    private boolean isDue(ExportFile export) {
        ExportOutline outline = export.outline();
        if (outline == null
                || outline.isSet()
                || (export.member() != null && export.member().status() != Member.Status.ACTIVE)) {
            return false;
        }
        Answer answer = answers.get(export.ref());
        if (untrue.contains(export.ref())
                || (answer != null && !answer.outline().equals(outline))) {
            return true;
        } else if (answer == null) {
            return shown || !known.get().containsKey(export.ref());
        }
        TableStatus status = known.get().get(export.ref());
        boolean turnedStale = status != null
                && status.health() == Health.OK
                && status.staleAt() != null
                && status.staleAt().isAfter(answer.asked())
                && status.staleAt().isBefore(now.getValue());
        // No other machine writes a DuckDB file, and opening it makes the runs of other processes wait.
        return turnedStale
                || (outline.sharesState()
                        && !answer.asked()
                                .plus(outline.follows() ? KEPT_WHILE_FOLLOWED : KEPT)
                                .isAfter(now.getValue()));
    }
}
