package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.TableCell;
import com.google.cloud.bigquery.DatasetId;
import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatistics.QueryStatistics;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.QueryParameterValue;
import com.google.cloud.bigquery.TableId;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import dev.tidemark.internal.support.Retries;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The query jobs of an unload. */
final class ResultQueries {
    record DryRun(List<Field> fields, long bytes, List<TableId> tables, String location) {}

    record Count(long atMicros, long rows) {}

    private final Unload.Source source;
    private final Map<String, String> labels;
    private final Api api;
    private final Retries retries;

    ResultQueries(Unload.Source source, Map<String, String> labels, Api api, Retries retries) {
        this.labels = labels;
        this.source = source;
        this.api = api;
        this.retries = retries;
    }

    /**
     * Refuses anything but one SELECT.
     *
     * @param location null to let BigQuery go by the tables that the query names
     */
    DryRun dryRun(String sql, LocalDate date, @Nullable String location) {
        Job job = jobs(location).dryRun(configuration(sql, date));
        QueryStatistics found = job.getStatistics();
        if (!QueryStatistics.StatementType.SELECT.equals(found.getStatementType())) {
            throw WarehouseCode.INVALID_SQL.needsFix(
                    "An unload runs one SELECT, and this is a statement of the kind " + found.getStatementType() + ".",
                    "Write a single query; WITH can take the place of variables and temporary tables.");
        }
        return new DryRun(
                found.getSchema().getFields(),
                requireNonNullElse(found.getTotalBytesProcessed(), 0L),
                requireNonNullElse(found.getReferencedTables(), List.of()),
                job.getJobId().getLocation());
    }

    void requireMayCreate(TableName table, String location) {
        jobs(location).dryRun(configuration("CREATE TABLE " + Dialect.BIGQUERY.table(table) + " (n INT64)"));
    }

    /** The table must exist, so a job that outlives its run cannot leave one behind that never expires. */
    void materialise(String sql, LocalDate date, String location, TableName table) {
        run(
                configuration(sql, date)
                        .setDestinationTable(Tables.id(table))
                        .setCreateDisposition(JobInfo.CreateDisposition.CREATE_NEVER)
                        .setWriteDisposition(JobInfo.WriteDisposition.WRITE_TRUNCATE),
                location);
    }

    /** For a statement that has passed {@link #dryRun}. */
    Count count(String sql, LocalDate date, String location) {
        String job = run(configuration(sql, date), location).getJobId().getJob();
        List<TableCell> cells = retries.call(() -> api.rest(rest -> rest.jobs()
                        .getQueryResults(source.server().parentProject(), job)
                        .setLocation(location)))
                .orElseThrow()
                .getRows()
                .get(0)
                .getF();
        return new Count(number(cells.get(0)), number(cells.get(1)));
    }

    private Job run(QueryJobConfiguration.Builder query, String location) {
        return jobs(location)
                .run(
                        Jobs.freshId(),
                        query.setMaximumBytesBilled(source.maxBytesBilled()).build(),
                        failed -> true);
    }

    private Jobs jobs(@Nullable String location) {
        return new Jobs(api, retries, source.server().parentProject(), () -> location);
    }

    private QueryJobConfiguration.Builder configuration(String sql, LocalDate date) {
        return ResultSql.usesDate(sql)
                ? configuration(sql).addNamedParameter(ResultSql.RUN_DATE, QueryParameterValue.date(date.toString()))
                : configuration(sql);
    }

    private QueryJobConfiguration.Builder configuration(String sql) {
        QueryJobConfiguration.Builder query =
                QueryJobConfiguration.newBuilder(sql).setUseLegacySql(false).setLabels(labels);
        return source.selection() instanceof Unload.Query given && given.dataset() != null
                ? query.setDefaultDataset(DatasetId.of(source.server().project(), given.dataset()))
                : query;
    }

    private static long number(TableCell cell) {
        return Long.parseLong((String) cell.getV());
    }
}
