package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.GetQueryResultsResponse;
import com.google.api.services.bigquery.model.RowLevelSecurityStatistics;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableRow;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobStatistics;
import com.google.cloud.bigquery.QueryJobConfiguration;
import dev.tidemark.internal.spi.warehouse.Rows;
import dev.tidemark.internal.spi.warehouse.Selects;
import dev.tidemark.internal.support.Retries;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs SQL for a destination. */
final class Queries {
    private final Api api;
    private final Retries retries;
    private final Jobs jobs;
    private final Datasets datasets;
    private final BigQuerySettings destination;
    private final Map<String, String> labels;

    Queries(
            Api api,
            Retries retries,
            Jobs jobs,
            Datasets datasets,
            BigQuerySettings destination,
            Map<String, String> labels) {
        this.api = api;
        this.retries = retries;
        this.jobs = jobs;
        this.datasets = datasets;
        this.destination = destination;
        this.labels = labels;
    }

    /** Has BigQuery check the statement and the permissions that it needs, and returns its kind, such as SELECT. */
    String dryRun(String sql) {
        return statementType(jobs.dryRun(configuration(sql))).orElse("");
    }

    Rows select(String sql, int limit) {
        Job job = run(Jobs.freshId(), sql, failed -> true);
        GetQueryResultsResponse page = page(job, null, limit);
        List<TableFieldSchema> fields = page.getSchema().getFields();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        while (true) {
            for (TableRow row : requireNonNullElse(page.getRows(), List.<TableRow>of())) {
                rows.add(ResultCells.values(row, fields));
            }
            if (rows.size() >= limit || page.getPageToken() == null) {
                return new Rows(
                        fields.stream().map(TableFieldSchema::getName).toList(),
                        rows.subList(0, Math.min(limit, rows.size())));
            }
            page = page(job, page.getPageToken(), limit - rows.size());
        }
    }

    Selects selects() {
        return new BigQuerySelects(this, jobs, destination.maxBytesBilled());
    }

    /** Runs a SELECT. The client's own type for a job leaves this statistic out. */
    boolean meetsRowAccessPolicies(String sql) {
        JobId id = run(Jobs.freshId(), sql, failed -> true).getJobId();
        return retries.call(() -> api.rest(rest -> rest.jobs()
                        .get(destination.billingProject(), id.getJob())
                        .setLocation(id.getLocation())))
                .map(job -> Boolean.TRUE.equals(requireNonNullElse(
                                job.getStatistics().getRowLevelSecurityStatistics(), new RowLevelSecurityStatistics())
                        .getRowLevelSecurityApplied()))
                .orElseThrow();
    }

    /** A single statement that failed has changed nothing, while a script may have got halfway. */
    void execute(String sql) {
        boolean single = !sql.strip().replaceFirst(";$", "").contains(";");
        run(
                Jobs.freshId(),
                sql,
                failed -> statementType(failed)
                        .map(type -> !type.equals("SCRIPT"))
                        .orElse(single));
    }

    /** Runs a script that changes nothing, and so can always be repeated. */
    void probe(String script) {
        run(Jobs.freshId(), script, failed -> true);
    }

    void transact(String id, List<String> statements) {
        // The semicolons have lines of their own, in case a statement ends in a comment.
        run(id, "BEGIN TRANSACTION;\n" + String.join("\n;\n", statements) + "\n;\nCOMMIT TRANSACTION;", failed -> true);
    }

    private Job run(String id, String sql, Predicate<Job> mayRepeat) {
        return jobs.run(id, configuration(sql).build(), mayRepeat);
    }

    GetQueryResultsResponse page(Job job, @Nullable String token, int most) {
        return retries.call(() -> api.rest(rest -> rest.jobs()
                        .getQueryResults(
                                destination.billingProject(), job.getJobId().getJob())
                        .setLocation(job.getJobId().getLocation())
                        .setFormatOptionsUseInt64Timestamp(true)
                        .setPageToken(token)
                        .setMaxResults((long) most)))
                .orElseThrow();
    }

    QueryJobConfiguration.Builder configuration(String sql) {
        Datasets.Name target = datasets.target();
        return QueryJobConfiguration.newBuilder(sql)
                .setUseLegacySql(false)
                .setLabels(labels)
                .setDefaultDataset(datasets.find(target).isPresent() ? target.id() : null)
                .setMaximumBytesBilled(destination.maxBytesBilled());
    }

    private static Optional<String> statementType(Job job) {
        JobStatistics statistics = job.getStatistics();
        return statistics instanceof JobStatistics.QueryStatistics query
                ? Optional.ofNullable(query.getStatementType()).map(Object::toString)
                : Optional.empty();
    }
}
