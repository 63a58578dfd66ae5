package dev.tidemark.internal.unload;

import dev.tidemark.internal.spi.result.ResultField;
import dev.tidemark.internal.spi.result.Results;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the first rows of an unload as a run would, and leaves its target alone. */
public final class FirstRows {
    /** @param lines each row as a JSON object */
    public record Found(List<String> columns, List<String> lines) {}

    /** A stream has no other way to be left. */
    private static final class Enough extends RuntimeException {}

    private FirstRows() {}

    /** @param mostDollars what the reader has agreed to, without egress, which these few rows hardly cause */
    public static Found read(UnloadSession session, int limit, double mostDollars) {
        UnloadPreview preview = new UnloadPreview(session);
        Results.Plan plan = preview.plan();
        preview.overLimit().ifPresent(refusal -> {
            throw refusal;
        });
        if (preview.cost(plan.readBytes()).dollars() - preview.egress(plan.readBytes()) > mostDollars) {
            throw WarehouseCode.ABOVE_ESTIMATE.needsFix(
                    "The rows would cost more than the dry run said, so none was read.", "Make a new dry run.");
        }
        Results results = session.results();
        ResultField row =
                new ResultField("row", ResultField.Type.RECORD, ResultField.Mode.REQUIRED, 0, 0, plan.fields());
        List<String> lines = new ArrayList<>();
        try {
            for (Results.Stream stream :
                    results.open(plan, session.run(), warning -> {}).streams()) {
                results.read(stream, values -> {
                    lines.add(json(row, values));
                    if (lines.size() >= limit) {
                        throw new Enough();
                    }
                });
            }
        } catch (Enough e) {
            // The streams that are left are never read, and so never billed.
        } finally {
            if (plan.query() != null) {
                results.discard(session.run());
            }
        }
        return new Found(plan.fields().stream().map(ResultField::name).toList(), lines);
    }

    private static String json(ResultField row, @Nullable Object[] values) {
        try {
            return JsonRows.text(row, values);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
