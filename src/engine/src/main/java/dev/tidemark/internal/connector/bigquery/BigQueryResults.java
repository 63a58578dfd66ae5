package dev.tidemark.internal.connector.bigquery;

import com.google.cloud.bigquery.Table;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.Results;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.support.CheckSteps;
import dev.tidemark.internal.support.Retries;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A query's result or a table in BigQuery, read through the Storage Read API. */
public final class BigQueryResults implements Results {
    private static final String TEMPORARY_PREFIX = "_tidemark_unload_";
    private static final String UNCHECKED = "The rows written are not compared with a count of the table's. ";

    private final Unload.Source source;
    private final Tables tables;
    private final ResultQueries queries;
    private final ReadClient reads;
    private final ResultPlanner planner;

    public BigQueryResults(Unload.Source source, String export, Secrets secrets, Retries retries) {
        Api api = new Api(source.server(), secrets, retries);
        this.source = source;
        this.tables = new Tables(api, retries);
        this.queries = new ResultQueries(source, JobLabels.of(export), api, retries);
        this.reads = new ReadClient(source.server(), secrets, retries);
        this.planner = new ResultPlanner(source, api, tables, queries, reads);
    }

    @Override
    public Prices prices() {
        return BigQueryPrices.LIST;
    }

    @Override
    public boolean dependsOnDate() {
        return ResultSql.usesDate(
                source.selection() instanceof Unload.Query query
                        ? query.sql()
                        : ResultSql.select((Unload.Table) source.selection()));
    }

    @Override
    public Plan plan(LocalDate date) {
        return planner.plan(date);
    }

    @Override
    public List<Finding> check(Plan plan) {
        if (plan.query() == null) {
            return List.of(Finding.ok("Storage Read API", "The table can be read directly."));
        }
        TableName unmade = temporary("check");
        return List.of(
                CheckSteps.of("Materialization", () -> {
                    queries.requireMayCreate(unmade, plan.location());
                    return "Tables can be created in " + unmade.dataset() + ", which is in " + plan.location() + ".";
                }),
                CheckSteps.of("Storage Read API", () -> {
                    reads.requireAccess(unmade);
                    return "It answers for " + source.server().parentProject() + ".";
                }));
    }

    @Override
    public Snapshot open(Plan plan, String run, Consumer<Warning> warnings) {
        if (plan.query() == null) {
            Unload.Table table = (Unload.Table) source.selection();
            Optional<ResultQueries.Count> count = count(table, plan, warnings);
            ReadClient.Wanted wanted = ReadClient.Wanted.of(table, plan.date());
            return snapshot(
                    plan,
                    reads.open(count.map(known -> wanted.at(known.atMicros())).orElse(wanted), plan.streams()),
                    count.map(ResultQueries.Count::rows).orElse(null));
        }
        TableName name = temporary(run);
        tables.createExpiring(
                name, List.of(), Instant.now().plus(source.materialization().life()));
        queries.materialise(plan.query(), plan.date(), plan.location(), name);
        Table result = tables.require(name);
        List<String> paths = source.selection() instanceof Unload.Table table ? table.fields() : List.of();
        return snapshot(
                plan,
                reads.open(new ReadClient.Wanted(name, paths, "", null), planner.streams(result.getNumBytes())),
                result.getNumRows().longValueExact());
    }

    @Override
    public void read(Stream stream, Consumer<@Nullable Object[]> rows) {
        AvroRows decoder = new AvroRows(stream.fields(), stream.encoding());
        reads.read(
                stream.name(),
                block -> decoder.decode(block.getAvroRows().getSerializedBinaryRows(), block.getRowCount(), rows));
    }

    @Override
    public void discard(String run) {
        tables.drop(temporary(run));
    }

    @Override
    public void close() {
        reads.close();
    }

    /**
     * A table's metadata knows nothing of a filter, of rows that are streamed in or of row-level security, so a query
     * counts. A plain read needs no right to run one, and goes on without it.
     */
    private Optional<ResultQueries.Count> count(Unload.Table table, Plan plan, Consumer<Warning> warnings) {
        if (table.filter() != null && ResultSql.isVolatile(table.filter())) {
            warnings.accept(BigQueryCode.ROWS_NOT_COUNTED.warning(
                    UNCHECKED + "The filter depends on the moment; with @run_date it would not."));
            return Optional.empty();
        }
        try {
            String sql = ResultSql.count(table);
            queries.dryRun(sql, plan.date(), plan.location());
            return Optional.of(queries.count(sql, plan.date(), plan.location()));
        } catch (TidemarkException e) {
            if (e.kind() != TidemarkException.Kind.NEEDS_FIX) {
                throw e;
            }
            warnings.accept(BigQueryCode.ROWS_NOT_COUNTED.warning(UNCHECKED + e.problem()));
            return Optional.empty();
        }
    }

    private static Snapshot snapshot(Plan plan, ReadSession session, @Nullable Long rows) {
        String encoding = session.getAvroSchema().getSchema();
        return new Snapshot(
                session.getStreamsList().stream()
                        .map(stream -> new Stream(stream.getName(), plan.fields(), encoding))
                        .toList(),
                rows,
                session.getEstimatedRowCount(),
                session.getEstimatedTotalBytesScanned());
    }

    private TableName temporary(String run) {
        Unload.Materialization place = source.materialization();
        return new TableName(place.project(), place.dataset(), TEMPORARY_PREFIX + run);
    }
}
