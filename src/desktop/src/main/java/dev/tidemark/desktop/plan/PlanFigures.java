package dev.tidemark.desktop.plan;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.Cost;
import dev.tidemark.api.Preview;
import dev.tidemark.api.Watermark;
import dev.tidemark.desktop.text.Formats;
import dev.tidemark.desktop.ui.Tile;
import dev.tidemark.workbench.text.Figures;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The five figures above the chart. */
record PlanFigures(
        Tile.Content watermark, Tile.Content next, Tile.Content documents, Tile.Content batches, Tile.Content cost) {
    static PlanFigures of(Outlook outlook, boolean reload, Instant now) {
        Preview preview = outlook.preview();
        String about = outlook.estimated() ? "≈ " : "";
        String none = preview.nextWatermark() == null
                ? text("plan.noCursor")
                : reload ? text("plan.anew") : text("plan.firstRun");
        return new PlanFigures(
                mark(preview.watermark(), none, text("plan.watermark.hint"), now),
                mark(preview.nextWatermark(), none, text("plan.next.hint"), now),
                new Tile.Content(
                        about + Figures.number(outlook.documents()),
                        text(
                                preview.resumes()
                                        ? "plan.documents.resumed"
                                        : preview.fullScan() ? "plan.documents.all" : "plan.documents.window",
                                Figures.bytes(outlook.bytes())),
                        text("plan.documents.hint")),
                new Tile.Content(
                        about + Figures.number(outlook.batches()),
                        outlook.batches() == 0
                                ? text("plan.batches.none")
                                : text("plan.batches.each", Figures.bytes(outlook.bytes() / outlook.batches())),
                        text("plan.batches.hint")),
                cost(outlook));
    }

    private static Tile.Content cost(Outlook outlook) {
        Cost cost = outlook.preview().cost();
        String figure = Formats.dollars(outlook.dollars());
        String hint = text("plan.cost.hint", cost.sourceReads(), Figures.bytes(cost.bytesBilled()));
        Double following = outlook.preview().followDollarsPerMonth();
        return following == null
                ? new Tile.Content(figure, text("plan.cost.remark"), hint)
                : new Tile.Content(
                        figure,
                        text("plan.cost.follow", Math.max(0.01, following)),
                        hint + "\n" + text("plan.cost.follow.hint"));
    }

    static String span(Duration span) {
        if (span.isZero()) {
            return text("span.none");
        } else if (span.equals(Duration.ofDays(span.toDays()))) {
            return text("span.days", span.toDays());
        } else if (span.equals(Duration.ofHours(span.toHours()))) {
            return text("span.hours", span.toHours());
        }
        return span.equals(Duration.ofMinutes(span.toMinutes()))
                ? text("span.minutes", span.toMinutes())
                : text("span.seconds", span.toMillis() / 1000.0);
    }

    private static Tile.Content mark(@Nullable Watermark mark, String whyNone, String hint, Instant now) {
        return mark == null
                ? new Tile.Content(text("plan.none"), whyNone, hint)
                : new Tile.Content(
                        Formats.watermark(mark),
                        mark.instant().map(time -> Formats.ago(time, now)).orElse(text("plan.sequence")),
                        mark + "\n" + hint);
    }
}
