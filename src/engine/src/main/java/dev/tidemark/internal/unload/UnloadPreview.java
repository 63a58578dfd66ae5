package dev.tidemark.internal.unload;

import dev.tidemark.api.Cost;
import dev.tidemark.api.Preview;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.ResultField;
import dev.tidemark.internal.spi.result.Results;
import dev.tidemark.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What an unload would do and cost, found without writing or paying anything. */
public final class UnloadPreview {
    private static final long LEAST_BILLED = 10L << 20;
    private static final double NOTABLE_DOLLARS = 1;

    private final UnloadSession session;
    private final Results.Plan plan;

    public UnloadPreview(UnloadSession session) {
        this.session = session;
        this.plan = session.results().plan(session.date());
    }

    /** The target is not contacted: the window asks for a preview while its address is still being typed. */
    public Preview preview(RunDays days) {
        List<Warning> warnings = warnings();
        if (days.days().size() > 1) {
            warnings.add(UnloadCode.SEVERAL_DAYS.warning(String.format(
                    Locale.ROOT,
                    "This shows %s, the first of %d days. If the others are like it, all cost $%,.2f.",
                    days.first(),
                    days.days().size(),
                    days.days().size() * cost(plan.readBytes()).dollars())));
        }
        if (plan.query() != null && egress(plan.readBytes()) >= NOTABLE_DOLLARS) {
            warnings.add(UnloadCode.ROUGH_ESTIMATE.warning(
                    "Egress and streams are estimated as if the result were as large as what the query scans."
                            + " One that filters or aggregates needs less."));
        }
        overLimit()
                .ifPresent(refusal -> warnings.add(
                        UnloadCode.MAX_BYTES_BILLED.warning("A run would be refused. " + refusal.getMessage())));
        return new Preview(
                session.unload().name(),
                true,
                false,
                null,
                null,
                null,
                plan.mostRows(),
                plan.readBytes(),
                0,
                batches(plan.streams(), plan.mostRows(), plan.readBytes()),
                columns(plan.fields(), "").toList(),
                List.of(),
                List.of(),
                cost(plan.readBytes()),
                0,
                null,
                new Preview.Unload(
                        plan.bytesScanned(),
                        plan.tableBytes(),
                        plan.streams(),
                        egress(plan.readBytes()),
                        session.address()),
                null,
                warnings);
    }

    /** Those that hold for a run too. */
    List<Warning> warnings() {
        List<Warning> warnings = new ArrayList<>(session.unload().warnings());
        if (session.unload().target().encoding().format() == Unload.Format.CSV
                && plan.fields().size() == 1
                && plan.fields().get(0).mode() == ResultField.Mode.NULLABLE) {
            warnings.add(UnloadCode.NULL_AS_EMPTY_LINE.warning(
                    "In a CSV file of one column a NULL is an empty line, which many readers skip."
                            + " If the column has any, add another column or choose another format."));
        }
        return warnings;
    }

    Results.Plan plan() {
        return plan;
    }

    /** BigQuery applies the limit to queries only, and this to a direct read too. */
    Optional<TidemarkException> overLimit() {
        Long limit = session.unload().source().maxBytesBilled();
        long bytes = plan.query() == null ? plan.readBytes() : queryBytesBilled();
        return limit == null || bytes <= limit
                ? Optional.empty()
                : Optional.of(UnloadCode.MAX_BYTES_BILLED.needsFix(
                        "The unload is billed for " + Words.count(bytes, "byte") + ", and maxBytesBilled allows "
                                + Words.count(limit, "byte") + ".",
                        "Select less, or raise maxBytesBilled."));
    }

    Cost cost(long readBytes) {
        long billed = queryBytesBilled();
        Results.Prices prices = session.results().prices();
        return new Cost(
                0,
                billed,
                (double) billed * prices.perByteBilled()
                        + (double) readBytes * prices.perByteRead()
                        + egress(readBytes));
    }

    /** Nobody knows how rows will fall into streams, so each is given an equal share. */
    static List<Preview.Batch> batches(int streams, long rows, long bytes) {
        return IntStream.rangeClosed(1, streams)
                .mapToObj(number ->
                        new Preview.Batch(number, "stream " + number, rows / streams, bytes / streams, null, null))
                .toList();
    }

    private long queryBytesBilled() {
        return plan.queryBytes() == 0 ? 0 : Math.max(LEAST_BILLED, plan.queryBytes());
    }

    double egress(long bytes) {
        return session.unload().target().place() instanceof Unload.Gcs
                ? 0
                : (double) bytes * session.results().prices().perByteOfEgress();
    }

    private static Stream<Preview.Column> columns(List<ResultField> fields, String parent) {
        return fields.stream().flatMap(field -> {
            String path = parent + field.name();
            Preview.Column column = new Preview.Column(
                    path, path, field.typeName(), field.mode().name(), Preview.Change.NONE, 0, List.of(), 0);
            return Stream.concat(
                    Stream.of(column),
                    field.type() == ResultField.Type.RECORD ? columns(field.fields(), path + ".") : Stream.empty());
        });
    }
}
