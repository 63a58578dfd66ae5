package dev.tidemark.desktop.runs;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.RunSummary;
import dev.tidemark.desktop.model.RunBoard;
import dev.tidemark.desktop.model.RunQueue;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.model.TrackedRun;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.desktop.ui.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Says how it went once the queue is empty, so that fourteen exports make one notification and not fourteen. */
public final class Announcer {
    private final List<TrackedRun> ended = new ArrayList<>();

    public Announcer(RunBoard board, RunQueue queue, Consumer<Outcome> announce) {
        board.whenEnded(run -> {
            if (!run.own()
                    || run.state() == RunState.STOPPED
                    || !board.of(run.ref()).contains(run)) {
                return;
            }
            if (!run.follows()) {
                ended.add(run);
            } else if (run.state() != RunState.SUCCEEDED) {
                announce.accept(one(run));
            }
        });
        queue.working().addListener((observable, before, working) -> {
            if (!working && !ended.isEmpty()) {
                announce.accept(ended.size() == 1 ? one(ended.get(0)) : several());
                ended.clear();
            }
        });
    }

    private static Outcome one(TrackedRun run) {
        Outcome outcome = Outcome.of(run, run.status().get());
        return new Outcome(
                outcome.tone(), text("announce.one", run.export(), Texts.of("state", run.state())), outcome.what());
    }

    private Outcome several() {
        long succeeded = count(RunState::isComplete);
        long differing = count(RunState.DIFFERENT::equals);
        long unchecked = count(RunState.UNCHECKED::equals);
        long published = ended.stream()
                .map(run -> run.status().get().summary())
                .filter(Objects::nonNull)
                .mapToLong(RunSummary::published)
                .sum();
        String detail = text("announce.published", published);
        if (succeeded < ended.size()) {
            return new Outcome(
                    Tone.WARNING,
                    text("announce.some", succeeded, ended.size()),
                    differing == 0 ? detail : detail + " " + text("announce.differing", differing) + ".");
        } else if (differing > 0) {
            return new Outcome(Tone.WARNING, text("announce.differing", differing), detail);
        }
        return unchecked > 0
                ? new Outcome(Tone.INFO, text("announce.unchecked", unchecked), detail)
                : new Outcome(Tone.GOOD, text("announce.all", succeeded), detail);
    }

    private long count(Predicate<RunState> test) {
        return ended.stream().map(TrackedRun::state).filter(test).count();
    }
}
