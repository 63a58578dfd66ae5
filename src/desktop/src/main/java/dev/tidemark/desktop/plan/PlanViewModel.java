package dev.tidemark.desktop.plan;

import static java.util.Objects.requireNonNull;

import dev.tidemark.desktop.model.ExportList;
import dev.tidemark.desktop.model.OpenExport;
import dev.tidemark.desktop.model.Previews;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportText;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The plan, redrawn from an estimate as soon as a setting moves, and from the real preview once that has caught up. */
public final class PlanViewModel {
    private static final long MB = 1_000_000;
    static final List<Long> BATCH_SIZES = Stream.of(1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 4000)
            .map(size -> size * MB)
            .toList();
    static final List<Duration> LOOKBACKS = Stream.of(
                    0, 1, 5, 15, 60, 6 * 60, 24 * 60, 3 * 24 * 60, 7 * 24 * 60, 30 * 24 * 60)
            .map(Duration::ofMinutes)
            .toList();

    /** @param lookback null when the export has none that is a time */
    record Settings(long batchBytes, @Nullable Duration lookback) {
        static Settings of(ExportOutline outline) {
            return new Settings(outline.batchBytes(), outline.lookback());
        }
    }

    private final ExportList exports;
    private final Previews previews;

    private final ObjectProperty<@Nullable Settings> settings = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Outlook> outlook = new SimpleObjectProperty<>();
    private final ObjectProperty<@Nullable Problem> problem = new SimpleObjectProperty<>();
    private final ObservableValue<Boolean> resumes =
            outlook.map(shown -> shown.preview().resumes()).orElse(false);
    private int unsaved;

    public PlanViewModel(ExportList exports, Previews previews) {
        this.exports = exports;
        this.previews = previews;

        exports.open().addListener((observable, before, now) -> {
            problem.set(null);
            if (before == null || now == null || !before.ref().equals(now.ref()) || unsaved == 0) {
                readSettings();
            }
        });
        previews.current().value().addListener((observable, before, now) -> redraw());
        settings.addListener((observable, before, now) -> redraw());
        readSettings();
    }

    Previews previews() {
        return previews;
    }

    ReadOnlyObjectProperty<@Nullable Settings> settings() {
        return settings;
    }

    ReadOnlyObjectProperty<@Nullable Outlook> outlook() {
        return outlook;
    }

    /** Whether the next run goes on from staged work, which another batch size or lookback would discard. */
    ObservableValue<Boolean> resumes() {
        return resumes;
    }

    /** Whether the plan is that of an unfinished reload, which Resume goes on with and Run does not. */
    ObservableValue<Boolean> showsReload() {
        return previews.current().value().map(Previews.Previewed::reload).orElse(false);
    }

    /** Why a setting was not saved. */
    ReadOnlyObjectProperty<@Nullable Problem> problem() {
        return problem;
    }

    void chooseBatchBytes(long bytes) {
        choose(new Settings(bytes, settings.get().lookback()), text -> text.withBatchBytes(bytes));
    }

    void chooseLookback(Duration lookback) {
        choose(new Settings(settings.get().batchBytes(), lookback), text -> text.withLookback(lookback));
    }

    private void choose(Settings chosen, UnaryOperator<ExportText> change) {
        settings.set(chosen);
        unsaved++;
        exports.edit(exports.open().get().ref(), change, failure -> {
            readSettings();
            problem.set(failure);
        });
        exports.afterEdits(() -> unsaved--);
    }

    private void readSettings() {
        settings.set(exports.open().map(OpenExport::outline).map(Settings::of).getValue());
    }

    private void redraw() {
        Previews.Previewed previewed = previews.current().value().get();
        Settings chosen = settings.get();
        if (previewed == null || chosen == null || previewed.preview().unload() != null) {
            outlook.set(null);
            return;
        }
        ExportOutline basis = requireNonNull(previewed.export().outline());
        // The batches of staged work are known, so they are never estimated.
        outlook.set(
                chosen.equals(Settings.of(basis)) || previewed.preview().resumes()
                        ? Outlook.of(previewed.preview())
                        : Outlook.estimate(
                                previewed.preview(), chosen.batchBytes(), basis.batchDocuments(), chosen.lookback()));
    }
}
