package dev.tidemark.desktop.model;

import dev.tidemark.api.Preview;
import dev.tidemark.api.RunOptions;
import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The preview of the selected export. A source may bill for one, so each is kept until something makes it untrue. */
public final class Previews {
    private static final Duration AFTER_SELECTING = Duration.ofMillis(150);
    private static final Duration AFTER_EDITING = Duration.ofMillis(500);

    /**
     * A preview, with the settings that it was made from.
     *
     * @param reload whether it is that of an unfinished reload, and not of an ordinary run
     */
    public record Previewed(OpenExport export, Preview preview, boolean reload, Instant made) {
        /** Blocks. */
        static Previewed of(OpenExport export, Workbench workbench) {
            Optional<Preview> reload = Reloads.waiting(workbench, export);
            Preview preview = reload.orElseGet(
                    () -> workbench.operations().preview(export.ref(), export.text(), RunOptions.DEFAULT));
            return new Previewed(export, preview, reload.isPresent(), Instant.now());
        }
    }

    private final Function<OpenExport, Previewed> engine;
    private final ObservableValue<@Nullable OpenExport> open;
    private final RunBoard board;
    private final Loader<Previewed> current;
    private final Map<ExportRef, Previewed> kept = new HashMap<>();

    public Previews(
            Function<OpenExport, Previewed> engine,
            ObservableValue<@Nullable OpenExport> open,
            RunBoard board,
            Background background) {
        this.engine = engine;
        this.open = open;
        this.board = board;
        current = new Loader<>(background);
        open.addListener((observable, before, now) -> {
            boolean edited = before != null && now != null && before.ref().equals(now.ref());
            if (!edited) {
                current.show(null);
            }
            update(edited ? AFTER_EDITING : AFTER_SELECTING);
        });
        board.whenEnded(run -> {
            if (run.kind() != RunRecord.Kind.VERIFY) {
                forget(run.ref()::equals);
            }
        });
    }

    public Loader<Previewed> current() {
        return current;
    }

    public void refresh() {
        OpenExport export = open.getValue();
        if (export != null && export.outline() != null && !export.isSet()) {
            load(export, Duration.ZERO);
        }
    }

    /** For when a source or a connection has changed. */
    public void forget(Predicate<ExportRef> untrue) {
        kept.keySet().removeIf(untrue);
        OpenExport export = open.getValue();
        if (export != null && untrue.test(export.ref())) {
            update(AFTER_SELECTING);
        }
    }

    private void update(Duration pause) {
        OpenExport export = open.getValue();
        if (export == null || export.isSet()) {
            return;
        }
        Previewed known = kept.get(export.ref());
        if (export.file().problem() != null) {
            current.fail(Problem.of(export.file().problem()));
        } else if (known != null && known.export().equals(export)) {
            current.show(known);
        } else if (board.active(export.ref())
                .filter(run -> run.kind() != RunRecord.Kind.VERIFY)
                .isPresent()) {
            // The run is about to make any preview untrue, and its end asks for a new one.
            current.cancel();
        } else {
            load(export, pause);
        }
    }

    private void load(OpenExport export, Duration pause) {
        current.loadAfter(pause, () -> engine.apply(export), previewed -> kept.put(export.ref(), previewed));
    }
}
