package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.GetQueryResultsResponse;
import com.google.api.services.bigquery.model.TableRow;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobStatistics;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.result.ResultField;
import dev.tidemark.internal.spi.warehouse.Selects;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dry run tells the kind of a statement and its bytes, and the job is then held to those bytes. */
final class BigQuerySelects implements Selects {
    /** For each table that a query reads. */
    private static final long LEAST_BILLED = 10L << 20;

    /** Most readers want no more than the first page. */
    private static final int FIRST_PAGE_ROWS = 1_000;

    private static final int PAGE_ROWS = 20_000;

    private final Queries queries;
    private final Jobs jobs;
    private final long allowed;

    /** @param allowed the export's own limit on the bytes of a query */
    BigQuerySelects(Queries queries, Jobs jobs, @Nullable Long allowed) {
        this.queries = queries;
        this.jobs = jobs;
        this.allowed = requireNonNullElse(allowed, Long.MAX_VALUE);
    }

    @Override
    public Estimate estimate(String sql) {
        JobStatistics.QueryStatistics found =
                jobs.dryRun(queries.configuration(sql)).getStatistics();
        if (!JobStatistics.QueryStatistics.StatementType.SELECT.equals(found.getStatementType())) {
            throw WarehouseCode.INVALID_SQL.needsFix(
                    "Only one SELECT can be run here.", "Use BigQuery's console to change data.");
        }
        int tables = requireNonNullElse(found.getReferencedTables(), List.of()).size();
        return new Estimate(
                ResultSchemas.fields(found.getSchema().getFields()).stream()
                        .map(BigQuerySelects::asFetched)
                        .toList(),
                Math.max(Math.max(1, tables) * LEAST_BILLED, requireNonNullElse(found.getTotalBytesProcessed(), 0L)));
    }

    @Override
    public <T> T read(String sql, long mostBytesBilled, Reader<T> reader) {
        List<ResultField> fields = estimate(sql).fields();
        Job job = run(sql, mostBytesBilled);
        Iterator<GetQueryResultsResponse> pages = new AbstractIterator<>() {
            private boolean begun;
            private @Nullable String token;

            @Override
            protected @Nullable GetQueryResultsResponse computeNext() {
                if (begun && token == null) {
                    return endOfData();
                }
                GetQueryResultsResponse page = queries.page(job, token, begun ? PAGE_ROWS : FIRST_PAGE_ROWS);
                begun = true;
                token = page.getPageToken();
                return page;
            }
        };
        return reader.read(fields, Iterators.concat(Iterators.transform(pages, BigQuerySelects::rows)));
    }

    private Job run(String sql, long mostBytesBilled) {
        try {
            return jobs.run(
                    Jobs.freshId(),
                    queries.configuration(sql)
                            .setMaximumBytesBilled(Math.min(allowed, mostBytesBilled))
                            .build(),
                    failed -> true);
        } catch (TidemarkException e) {
            throw e.is(BigQueryCode.BYTES_BILLED_LIMIT) && mostBytesBilled < allowed
                    ? WarehouseCode.ABOVE_ESTIMATE.needsFix(
                            "The query would bill more than its estimate, so it was not run.",
                            "Ask for a new estimate. BigQuery gives none for a table with row access policies: query that in its console.",
                            e)
                    : e;
        }
    }

    private static Iterator<List<@Nullable Object>> rows(GetQueryResultsResponse page) {
        return requireNonNullElse(page.getRows(), List.<TableRow>of()).stream()
                .map(row -> ResultCells.values(row, page.getSchema().getFields()))
                .iterator();
    }

    /** A query's result has a range as text. */
    private static ResultField asFetched(ResultField field) {
        return field.type() == ResultField.Type.RANGE
                ? new ResultField(field.name(), ResultField.Type.STRING, field.mode(), 0, 0, List.of())
                : field.with(
                        field.fields().stream().map(BigQuerySelects::asFetched).toList());
    }
}
