package dev.tidemark.desktop.overview;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunSummary;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.runs.Outcome;
import dev.tidemark.desktop.text.Formats;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Tone;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;

/** The latest runs as a row of marks, oldest first. A failure is taller too, so that colour is not its only sign. */
final class RunStrip extends HBox {
    private static final int MARKS = 14;
    /** At a run every 15 minutes, Saturday's failure would leave the strip within four hours. */
    private static final int OLDER_FAILURES = 3;

    private List<PastRun> shown = List.of();

    RunStrip() {
        getStyleClass().add("run-strip");
        for (int mark = 0; mark < MARKS; mark++) {
            Region region = new Region();
            region.getStyleClass().add("run-mark");
            getChildren().add(region);
        }
    }

    /** @param runs newest first */
    static List<PastRun> choose(List<PastRun> runs) {
        List<PastRun> older = runs.stream()
                .skip(MARKS - OLDER_FAILURES)
                .sorted(Comparator.comparing(run -> run.status() != RunSummary.Status.FAILED))
                .limit(OLDER_FAILURES)
                .toList();
        return Stream.concat(runs.stream().limit(MARKS - OLDER_FAILURES), older.stream())
                .sorted(Comparator.comparing(PastRun::ended))
                .toList();
    }

    void show(List<PastRun> runs) {
        shown = choose(runs);
        int empty = MARKS - shown.size();
        for (int mark = 0; mark < MARKS; mark++) {
            (mark < empty ? Tone.NEUTRAL : Outcome.tone(RunState.of(shown.get(mark - empty))))
                    .mark(getChildren().get(mark));
        }
    }

    /** A line for each mark, newest first. */
    String describe() {
        return Lists.reverse(shown).stream()
                .map(run -> text(
                        "overview.run",
                        Formats.brief(run.ended()),
                        Texts.of("kind", run.kind()),
                        Texts.of("state", RunState.of(run)),
                        run.published()))
                .collect(joining("\n"));
    }
}
