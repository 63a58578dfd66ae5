package dev.tidemark.internal.connector.bigquery;

import com.google.common.annotations.VisibleForTesting;
import com.google.common.net.UrlEscapers;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.LoadOutcome;
import dev.tidemark.internal.spi.warehouse.Protection;
import dev.tidemark.internal.spi.warehouse.Rows;
import dev.tidemark.internal.spi.warehouse.Selects;
import dev.tidemark.internal.spi.warehouse.Successor;
import dev.tidemark.internal.spi.warehouse.TableChange;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.TableOptions;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import dev.tidemark.internal.spi.warehouse.WriteStreams;
import dev.tidemark.internal.support.Retries;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A table in BigQuery, and the dataset for its state and staging tables. */
public final class BigQueryWarehouse implements Warehouse {
    private static final Duration STAGING_LIFE = Duration.ofDays(2);

    /** A table takes 5 updates in 10 seconds and 1,500 loads a day. These gaps make at most 1,352 loads a day. */
    private static final Duration FIRST_GAP = Duration.ofSeconds(4);

    private static final Duration LATER_GAP = Duration.ofSeconds(75);
    private static final int QUICK_JOBS = 200;

    private final BigQuerySettings destination;
    private final Api api;
    private final Datasets datasets;
    private final Tables tables;
    private final Jobs jobs;
    private final Queries queries;
    private final ParallelLoads loads;
    private final TableRows rows;
    private final WriteChecks writes;
    private final Backups backups;
    private final Replacements replacements;
    private final WriteStreams streams;
    private final ServerClock clock;

    /** How far BigQuery's clock was ahead of this machine's when it was last read. */
    private volatile Duration clockLead = Duration.ZERO;

    public BigQueryWarehouse(BigQuerySettings destination, String export, Secrets secrets, Retries retries) {
        this(destination, export, secrets, retries, ParallelLoads.PART_BYTES);
    }

    /** @param partBytes the least size of an upload that gets a job of its own */
    @VisibleForTesting
    public BigQueryWarehouse(
            BigQuerySettings destination, String export, Secrets secrets, Retries retries, long partBytes) {
        this.destination = destination;
        this.api = new Api(destination, secrets, retries);
        this.datasets = new Datasets(api, destination);
        this.tables = new Tables(api, retries);
        Map<String, String> labels = JobLabels.of(export);
        this.jobs = new Jobs(api, retries, destination.billingProject(), datasets::location);
        this.queries = new Queries(api, retries, jobs, datasets, destination, labels);
        this.loads = new ParallelLoads(new Loads(api, jobs, labels), partBytes);
        this.rows = new TableRows(api, retries, tables);
        this.writes = new WriteChecks(datasets, tables, queries, destination.billingProject());
        this.backups = new Backups(datasets, tables, queries);
        this.replacements = new Replacements(tables, queries);
        this.streams = new BigQueryStreams(destination, secrets, tables, retries);
        this.clock = new ServerClock(destination.endpoint(), queries);
    }

    @Override
    public Dialect dialect() {
        return Dialect.BIGQUERY;
    }

    @Override
    public TableName target() {
        return new TableName(destination.project(), destination.dataset(), destination.table());
    }

    @Override
    public TableName work(String table) {
        return new TableName(destination.workProject(), destination.workDataset(), table);
    }

    @Override
    public Instant now() {
        Instant now = clock.now();
        clockLead = Duration.between(Instant.now(), now);
        return now;
    }

    @Override
    public Optional<TableInfo> describe(TableName table) {
        return tables.describe(table);
    }

    @Override
    public List<TableName> tables(TableName prefix) {
        return tables.list(prefix, "TABLE");
    }

    @Override
    public List<TableName> views(TableName prefix) {
        return tables.list(prefix, "VIEW");
    }

    @Override
    public Rows head(TableName table, int limit) {
        return rows.head(table, limit);
    }

    @Override
    public Rows query(String sql, int limit) {
        if (!queries.dryRun(sql).equals("SELECT")) {
            throw WarehouseCode.INVALID_SQL.needsFix(
                    "Only one SELECT can be run here.", "Use BigQuery's console to change data.");
        }
        return queries.select(sql, limit);
    }

    @Override
    public Selects selects() {
        return queries.selects();
    }

    @Override
    public void requireUsable() {
        datasets.requireUsable();
    }

    @Override
    public void requireWritable(Set<TableChange> changes) {
        writes.require(target(), changes);
    }

    @Override
    public Set<Protection> protections(TableName table) {
        return new Protections(tables, queries).of(table);
    }

    @Override
    public void prepare() {
        datasets.prepare();
        datasets.defaultExpiration(datasets.target())
                .ifPresent(life -> tables.retain(target(), table -> TableInfos.expiresAfter(table, life)));
    }

    @Override
    public void create(TableName table, List<Column> columns, TableOptions layout) {
        tables.create(table, columns, layout);
    }

    @Override
    public void createLike(TableName table, TableName original, List<Successor> columns) {
        replacements.createLike(table, original, columns);
    }

    @Override
    public void replace(TableName table, TableName successor) {
        replacements.replace(table, successor);
    }

    @Override
    public void scan(TableName table, Consumer<List<@Nullable Object>> sink) {
        rows.scan(table, sink);
    }

    @Override
    public void createStaging(TableName table, List<Column> columns) {
        tables.createExpiring(table, columns, Instant.now().plus(clockLead).plus(STAGING_LIFE));
    }

    @Override
    public void addColumns(TableName table, List<Column> columns) {
        tables.addColumns(table, columns);
    }

    @Override
    public void defineView(TableName view, String sql, String description) {
        tables.defineView(view, sql, description);
    }

    @Override
    public void describeAs(TableName table, String description) {
        tables.describeAs(table, description);
    }

    @Override
    public void amendDescription(TableName table, UnaryOperator<String> change) {
        if (!tables.amendDescription(table, change)) {
            prepare();
            create(table, PLACEHOLDER_COLUMNS, new TableOptions(null, List.of()));
            if (!tables.amendDescription(table, change)) {
                throw Tables.gone(table);
            }
        }
    }

    @Override
    public void retain(TableName table) {
        tables.retain(table);
    }

    @Override
    public void keepAs(TableName table, String backupName) {
        backups.keepAs(table, backupName);
    }

    @Override
    public void drop(TableName table) {
        tables.drop(table);
    }

    @Override
    public void execute(String sql) {
        queries.execute(sql);
    }

    @Override
    public void transact(String id, List<String> statements) {
        queries.transact(id, statements);
    }

    @Override
    public LoadOutcome load(String jobId, TableName table, List<Column> columns, Store store, List<String> files) {
        return loads.load(jobId, table, store, files);
    }

    @Override
    public Duration loadGap(int jobsSoFar) {
        return api.scaled(jobsSoFar < QUICK_JOBS ? FIRST_GAP : LATER_GAP);
    }

    @Override
    public Optional<WriteStreams> writeStreams() {
        return destination.reachesWriteApi() ? Optional.of(streams) : Optional.empty();
    }

    @Override
    public Optional<String> link(String jobId) {
        if (destination.endpoint() != null) {
            return Optional.empty();
        }
        return Optional.of("https://console.cloud.google.com/bigquery?project="
                + UrlEscapers.urlFormParameterEscaper().escape(destination.billingProject()) + "&j=bq:"
                + datasets.location() + ":" + jobId + "&page=queryresults");
    }

    @Override
    public long billedBytes() {
        return jobs.billedBytes();
    }

    @Override
    public boolean bills() {
        return true;
    }

    @Override
    public List<Finding> check(@Nullable String stagingLocation) {
        return new BigQueryChecks(api, datasets, queries, writes, destination).run(stagingLocation);
    }

    @Override
    public void close() {
        clock.close();
    }
}
