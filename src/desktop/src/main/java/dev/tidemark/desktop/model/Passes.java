package dev.tidemark.desktop.model;

import dev.tidemark.api.RunOptions;
import dev.tidemark.api.Warning;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.ExportRef;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** Queues work on many exports as one pass, of which the webhook hears once. A file of many first looks for new collections. */
public final class Passes {
    private final Workbench workbench;
    private final ExportList exports;
    private final Launcher launcher;
    private final RunBoard board;
    private final Background background;
    private final Map<TrackedRun, Runnable> whenEnded = new HashMap<>();
    private final ObjectProperty<@Nullable Warning> undelivered = new SimpleObjectProperty<>();

    Passes(Workbench workbench, ExportList exports, Launcher launcher, RunBoard board, Background background) {
        this.workbench = workbench;
        this.exports = exports;
        this.launcher = launcher;
        this.board = board;
        this.background = background;
        board.whenEnded(run -> Optional.ofNullable(whenEnded.remove(run)).ifPresent(Runnable::run));
    }

    /** The last message that did not reach its webhook. */
    public ReadOnlyObjectProperty<@Nullable Warning> undelivered() {
        return undelivered;
    }

    /** @param pausedToo whether the user has named them, so that being paused does not count */
    public void run(List<ExportRef> refs, boolean pausedToo) {
        board.together(() -> queue(refs, pausedToo));
    }

    private void queue(List<ExportRef> refs, boolean pausedToo) {
        Gathering pass = new Gathering();
        Consumer<ExportRef> run = ref -> {
            if (pausedToo || !exports.isPaused(ref)) {
                pass.add(() -> launcher.run(ref, RunOptions.DEFAULT), ended -> {});
            }
        };
        for (ExportRef ref : refs) {
            if (exports.isSet(ref)) {
                List<ExportRef> members = new CopyOnWriteArrayList<>();
                pass.add(
                        () -> launcher.look(
                                ref,
                                () -> members.addAll(
                                        workbench.members().refresh(ref).refs())),
                        ended -> {
                            if (ended.state() == RunState.SUCCEEDED) {
                                board.remove(ended);
                                board.together(() -> members.forEach(run));
                            }
                            exports.reload();
                        });
            } else {
                run.accept(ref);
            }
        }
        pass.leave();
    }

    public void verify(List<ExportRef> refs) {
        Gathering pass = new Gathering();
        board.together(() -> refs.forEach(ref -> pass.add(() -> launcher.verify(ref, event -> {}), ended -> {})));
        pass.leave();
    }

    /** Ends when whoever began it, and every run in it, has left. */
    private final class Gathering {
        private final Runnable send;
        private int members = 1;

        Gathering() {
            send = workbench.notices().pass(warning -> background.onWindow(() -> undelivered.set(warning)))::close;
        }

        void add(Supplier<TrackedRun> start, Consumer<TrackedRun> then) {
            TrackedRun run = start.get();
            members++;
            Runnable after = () -> {
                then.accept(run);
                leave();
            };
            // An export that is under way already is not queued twice, so two passes may wait for one run.
            whenEnded.merge(run, after, (first, second) -> () -> {
                first.run();
                second.run();
            });
        }

        void leave() {
            if (--members == 0) {
                background.start(Executors.callable(send, true), sent -> {}, failure -> {});
            }
        }
    }
}
