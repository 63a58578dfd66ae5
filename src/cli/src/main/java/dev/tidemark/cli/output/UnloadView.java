package dev.tidemark.cli.output;

import dev.tidemark.api.Preview;
import dev.tidemark.cli.output.Line.Style;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.text.Figures;
import java.util.ArrayList;
import java.util.List;

/** An unload's dry run: what it scans and costs, and the result's columns. */
record UnloadView(Preview preview, Preview.Unload dryRun, ExportOutline outline) {
    List<Line> lines(int width) {
        List<Line> lines = new ArrayList<>(List.of(
                Line.of(Style.STRONG, preview.export())
                        .and("  " + outline.source() + " → " + dryRun.target())
                        .and(Style.FAINT, " (" + outline.mode() + ")"),
                Line.EMPTY));
        Table plan = new Table().indented();
        PreviewView.fact(
                plan,
                "Scans",
                Figures.bytes(dryRun.bytesScanned())
                        + (dryRun.tableBytes() == null ? "" : " of " + Figures.bytes(dryRun.tableBytes())));
        if (preview.documents() > 0) {
            PreviewView.fact(plan, "Rows", "up to " + Figures.number(preview.documents()));
        }
        PreviewView.fact(plan, "Streams", "up to " + Figures.number(dryRun.streams()));
        PreviewView.fact(
                plan,
                "Cost",
                Figures.dollars(preview.cost().dollars())
                        + (dryRun.egressDollars() > 0
                                ? ", of which egress is " + Figures.dollars(dryRun.egressDollars())
                                : ""));
        lines.addAll(plan.lines());

        Table columns = new Table("Column", "Type").indented();
        preview.columns().forEach(column -> columns.row(Line.of(column.name()), PreviewView.type(column)));
        PreviewView.section(lines, "Columns", "", columns.lines(width));
        return lines;
    }
}
