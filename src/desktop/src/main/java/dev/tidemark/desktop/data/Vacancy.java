package dev.tidemark.desktop.data;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.workbench.data.Question;
import dev.tidemark.workbench.data.Quote;
import dev.tidemark.workbench.text.Figures;

/** Says why the Data tab has no rows to show. */
record Vacancy(String icon, String title, String advice) {

    static Vacancy of(DataViewModel model) {
        Quote quote = model.asking().quote().value().get();
        Asking.Shown shown = model.asking().shown().value().get();
        if (model.mode().get() == DataViewModel.Mode.SAMPLE) {
            Grid sample = model.sample().value().get();
            return sample == null || sample.rows().isEmpty()
                    ? of("fth-inbox", "data.noSample")
                    : of("fth-search", "data.noMatch");
        } else if (quote != null && !quote.isFree()) {
            return new Vacancy(
                    "fth-dollar-sign",
                    text("data.quote", Figures.dollars(quote.cost().dollars())),
                    text("data.quote.advice", Figures.bytes(quote.cost().bytesBilled())));
        } else if (shown != null) {
            return of(shown.answer().question(), shown.grid());
        } else if (model.catalog().busy().get()
                || model.asking().quote().busy().get()
                || model.asking().shown().busy().get()) {
            return new Vacancy("fth-loader", text("loading.rows"), "");
        } else if (model.catalog().value().get() != null && model.relation().get() == null) {
            return of("fth-inbox", "data.noTable");
        }
        return model.mode().get() == DataViewModel.Mode.VERSIONS
                ? of("fth-clock", "data.noId")
                : of("fth-play", "data.notAsked");
    }

    private static Vacancy of(Question question, Grid grid) {
        if (question instanceof Question.Rows rows
                && grid.rows().isEmpty()
                && rows.search().isBlank()
                && rows.condition().isBlank()) {
            return of("fth-inbox", "data.noRows");
        }
        return of("fth-search", question instanceof Question.Versions ? "data.noVersion" : "data.noMatch");
    }

    private static Vacancy of(String icon, String key) {
        return new Vacancy(icon, text(key), text(key + ".advice"));
    }
}
