package dev.tidemark.cli.output;

import dev.tidemark.api.Preview;
import dev.tidemark.cli.output.Line.Style;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.Verdicts;
import java.util.ArrayList;
import java.util.List;

/** What a run would do: the plan in a few lines, then the documents over time, the batches and the columns. */
public record PreviewView(Preview preview, ExportOutline outline) {
    private static final int SHOWN_BATCHES = 12;
    private static final int EXAMPLE_WIDTH = 32;

    public List<Line> lines(int width) {
        if (preview.unload() != null) {
            return new UnloadView(preview, preview.unload(), outline).lines(width);
        }
        List<Line> lines = new ArrayList<>();
        lines.add(Line.of(Style.STRONG, preview.export())
                .and("  " + outline.source() + " → " + outline.destination())
                .and(Style.FAINT, " (" + outline.mode() + ")"));
        lines.add(Line.EMPTY);
        lines.addAll(plan().lines());
        section(
                lines,
                "Documents by " + outline.cursor(),
                "",
                TimelineView.lines(preview.timeline(), preview.watermark()));
        section(lines, "Batches", "", preview.batches().size() > 1 ? batches().lines(width) : List.of());
        section(lines, "Columns", changes(), columns().lines(width));
        if (preview.typesFromSample()) {
            lines.add(Line.of(Style.FAINT, "  New columns' types are from a sample. The run goes by all documents."));
        }
        return lines;
    }

    private Table plan() {
        Table plan = new Table().indented();
        if (outline.cursor() != null) {
            fact(plan, "Watermark", preview.watermark() == null ? "none yet" : Figures.position(preview.watermark()));
        }
        fact(plan, "Range", range());
        if (preview.nextWatermark() != null) {
            fact(plan, "Next watermark", Figures.position(preview.nextWatermark()));
        }
        fact(plan, preview.resumes() ? "To resume" : "To read", amount());
        if (preview.untracked() > 0) {
            fact(plan, "Untracked", Figures.count(preview.untracked(), "document") + " with no usable cursor");
        }
        fact(plan, "Cost", Figures.cost(preview.cost()));
        if (preview.checking() != null) {
            fact(plan, "Checking", Verdicts.cost(preview.checking()));
        }
        Double following = preview.followDollarsPerMonth();
        if (following != null) {
            fact(plan, "To follow", Figures.dollars(following) + " a month");
        }
        if (preview.previewReads() > 0) {
            fact(plan, "This preview", "cost " + Figures.count(preview.previewReads(), "document read"));
        }
        return plan;
    }

    private String range() {
        if (preview.windowStart() != null) {
            return outline.cursor() + " from " + Figures.position(preview.windowStart());
        }
        return outline.cursor() == null ? "all documents, as there is no cursor" : "all documents (a full scan)";
    }

    private String amount() {
        return preview.documents() == 0
                ? "nothing"
                : Figures.count(preview.documents(), "document") + ", about " + Figures.bytes(preview.bytes()) + " in "
                        + Figures.count(preview.batches().size(), "batch");
    }

    private Table batches() {
        Table table = new Table("#", "Documents", "Size", "Covers")
                .alignRight(0, 1, 2)
                .indented();
        preview.batches().stream()
                .limit(SHOWN_BATCHES)
                .forEach(batch -> table.row(
                        Integer.toString(batch.number()),
                        Figures.number(batch.documents()),
                        Figures.bytes(batch.bytes()),
                        batch.description()));
        int more = preview.batches().size() - SHOWN_BATCHES;
        return more > 0 ? table.row("…", "", "", "and " + Figures.number(more) + " more") : table;
    }

    private Table columns() {
        Table table = new Table("", "Column", "Source", "Type", "Filled", "Misfits", "Examples")
                .alignRight(4, 5)
                .indented();
        for (Preview.Column column : preview.columns()) {
            Line examples = Line.EMPTY;
            for (String example : column.examples()) {
                examples = (examples.width() == 0 ? examples : examples.and(Style.FAINT, " · "))
                        .and(Line.of(example).cut(EXAMPLE_WIDTH));
            }
            table.row(
                    mark(column.change()),
                    Line.of(column.name()),
                    Line.of(column.source().equals(column.name()) ? "" : column.source()),
                    type(column),
                    Line.of(preview.samples().isEmpty() ? "" : Figures.percent(column.filled())),
                    Line.of(Style.CAUTION, column.misfits() == 0 ? "" : Figures.number(column.misfits())),
                    examples);
        }
        return table;
    }

    private static Line mark(Preview.Change change) {
        return switch (change) {
            case NONE -> Line.EMPTY;
            case ADDED -> Line.of(Style.GOOD, "+");
            case WIDENED -> Line.of(Style.CAUTION, "~");
        };
    }

    private String changes() {
        List<String> parts = new ArrayList<>();
        for (Preview.Change change : List.of(Preview.Change.ADDED, Preview.Change.WIDENED)) {
            long count = preview.columns().stream()
                    .filter(column -> column.change() == change)
                    .count();
            if (count > 0) {
                parts.add(Figures.number(count) + " to be " + Figures.word(change) + " ("
                        + mark(change).render(false) + ")");
            }
        }
        return parts.isEmpty() ? "no change" : String.join(", ", parts);
    }

    static Line type(Preview.Column column) {
        return Line.of(Style.ACCENT, column.mode().equals("REPEATED") ? "REPEATED " + column.type() : column.type());
    }

    static void fact(Table plan, String name, String value) {
        plan.row(Line.of(Style.FAINT, name), Line.of(value));
    }

    static void section(List<Line> lines, String title, String remark, List<Line> body) {
        if (!body.isEmpty()) {
            lines.add(Line.EMPTY);
            lines.add(Line.of(Style.STRONG, title).and(Style.FAINT, "  " + remark));
            lines.addAll(body);
        }
    }
}
