package dev.tidemark.desktop.unload;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Preview;
import dev.tidemark.desktop.text.Formats;
import dev.tidemark.desktop.ui.Tile;
import dev.tidemark.workbench.text.Figures;

/** What a dry run found, in words. */
record DryRunFigures(Tile.Content scanned, Tile.Content result, Tile.Content streams, Tile.Content cost) {
    static DryRunFigures of(Preview preview) {
        Preview.Unload dryRun = requireNonNull(preview.unload());
        Long whole = dryRun.tableBytes();
        long columns = preview.columns().stream()
                .filter(column -> !column.name().contains("."))
                .count();
        return new DryRunFigures(
                new Tile.Content(
                        Figures.bytes(dryRun.bytesScanned()),
                        whole == null || whole == 0
                                ? ""
                                : text(
                                        "dryrun.scanned.of",
                                        Figures.percent(Math.min(1, (double) dryRun.bytesScanned() / whole)),
                                        Figures.bytes(whole)),
                        text("dryrun.scanned.hint")),
                new Tile.Content(
                        text("dryrun.columns", columns),
                        preview.documents() > 0
                                ? text("dryrun.rows", preview.documents())
                                : text("dryrun.rows.unknown"),
                        text("dryrun.result.hint")),
                new Tile.Content(
                        Figures.number(dryRun.streams()), text("dryrun.streams.remark"), text("dryrun.streams.hint")),
                new Tile.Content(
                        Formats.dollars(preview.cost().dollars()),
                        dryRun.egressDollars() > 0
                                ? text("dryrun.egress", Formats.dollars(dryRun.egressDollars()))
                                : text("plan.cost.remark"),
                        text("dryrun.cost.hint")));
    }
}
