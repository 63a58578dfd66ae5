package dev.tidemark.internal.follow;

import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.export.convert.Conversion;
import dev.tidemark.internal.export.convert.Rewriter;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.RowMaker;
import dev.tidemark.internal.table.Blueprint;
import java.util.function.Consumer;

/** Takes documents through the export's masks, transform and layout, in their order. */
final class RowShaper {
    private final RowMaker maker;
    private final Rewriter rewriter;

    RowShaper(Conversion conversion, Blueprint blueprint, Consumer<Row> sink) {
        maker = conversion.rowMaker(blueprint.cursor());
        rewriter = conversion.rewriter(maker, sink);
    }

    void add(Document document, Changelog.Operation operation) {
        Row row = operation == Changelog.Operation.DELETE ? maker.tombstone(document, 0) : maker.row(document, 0);
        rewriter.add(document, row, operation);
    }

    /** Passes on the rows that wait for the transform. */
    void finish() {
        rewriter.finish();
    }
}
