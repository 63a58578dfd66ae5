package dev.tidemark.desktop.data;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;

import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.workbench.data.Answer;
import dev.tidemark.workbench.data.Question;
import dev.tidemark.workbench.data.Quote;
import dev.tidemark.workbench.data.TableData;
import dev.tidemark.workbench.data.Version;
import dev.tidemark.workbench.editing.ExportRef;
import java.time.Duration;

/** One question at a time, from its quote to its answer. What is billed runs only while its quote is on show. */
final class Asking {
    /** An answer, ready to be shown. */
    record Shown(Answer answer, Grid grid, String summary) {
        static Shown of(Answer answer) {
            int rows = answer.result().rows().size();
            Long total = answer.total();
            if (answer.question() instanceof Question.Versions) {
                return new Shown(
                        answer,
                        Grid.ofVersions(Version.of(answer.result())),
                        text(total == null ? "data.versions.some" : "data.versions.count", rows));
            }
            Grid fetched = Grid.of(answer.result());
            Grid grid = answer.question() instanceof Question.Rows ? fetched.plainFirst() : fetched;
            if (total == null) {
                return new Shown(answer, grid, text("data.rows.first", rows));
            }
            return new Shown(
                    answer, grid, total == rows ? text("data.rows", rows) : text("data.rows.some", rows, total));
        }
    }

    private final TableData data;
    private final Loader<Quote> quote;
    private final Loader<Shown> shown;

    Asking(TableData data, Background background) {
        this.data = data;
        quote = new Loader<>(background);
        shown = new Loader<>(background);
    }

    Loader<Quote> quote() {
        return quote;
    }

    Loader<Shown> shown() {
        return shown;
    }

    /** Gets the quote after the pause, and goes on if it is free. */
    void ask(ExportRef ref, Question question, Duration pause) {
        withdraw();
        quote.loadAfter(pause, () -> data.quote(ref, question), found -> {
            if (found.isFree()) {
                accept();
            } else {
                shown.show(null);
            }
        });
    }

    /** Runs what has been quoted. The quote is spent, so asking again shows the cost again. */
    void accept() {
        Quote accepted = requireNonNull(quote.value().get());
        shown.load(() -> Shown.of(data.answer(accepted)));
        quote.show(null);
    }

    /** The question is being changed. The last rows stay for the moment. */
    void withdraw() {
        quote.show(null);
        shown.show(shown.value().get());
    }

    void clear() {
        quote.show(null);
        shown.show(null);
    }
}
