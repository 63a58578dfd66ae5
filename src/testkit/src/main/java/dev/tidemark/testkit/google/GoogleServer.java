package dev.tidemark.testkit.google;

import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.tidemark.testkit.google.api.DatasetApi;
import dev.tidemark.testkit.google.api.JobApi;
import dev.tidemark.testkit.google.api.QueryApi;
import dev.tidemark.testkit.google.api.TableApi;
import dev.tidemark.testkit.google.grpc.Dispatcher;
import dev.tidemark.testkit.google.grpc.GrpcFront;
import dev.tidemark.testkit.google.http.Controls;
import dev.tidemark.testkit.google.http.Effect;
import dev.tidemark.testkit.google.http.Front;
import dev.tidemark.testkit.google.http.Json;
import dev.tidemark.testkit.google.http.Routes;
import dev.tidemark.testkit.google.http.Uploads;
import dev.tidemark.testkit.google.job.Jobs;
import dev.tidemark.testkit.google.job.Loads;
import dev.tidemark.testkit.google.job.Queries;
import dev.tidemark.testkit.google.job.Starter;
import dev.tidemark.testkit.google.read.ReadService;
import dev.tidemark.testkit.google.sql.Evaluator;
import dev.tidemark.testkit.google.sql.QuerySettings;
import dev.tidemark.testkit.google.sql.Result;
import dev.tidemark.testkit.google.sql.Script;
import dev.tidemark.testkit.google.sql.Session;
import dev.tidemark.testkit.google.storage.Buckets;
import dev.tidemark.testkit.google.storage.StorageApi;
import dev.tidemark.testkit.google.table.Catalog;
import dev.tidemark.testkit.google.table.Duck;
import dev.tidemark.testkit.google.table.Rows;
import dev.tidemark.testkit.google.table.TableName;
import dev.tidemark.testkit.google.write.WriteService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * A strict stand-in for BigQuery and Cloud Storage on loopback. See {@code docs/stand-in.md}.
 *
 * <p>The methods here act for the test itself: they are checked like any request, but are not logged, and no fault,
 * denied permission or quota touches them. A dataset is named {@code dataset} or {@code project.dataset}.
 */
public final class GoogleServer implements AutoCloseable {
    public static final String PROJECT = "demo-tidemark";

    private static final Supplier<GoogleServer> SHARED = Suppliers.memoize(() -> {
        GoogleServer server = start();
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        return server;
    });

    private final Controls controls = new Controls();
    private final List<Fault> faults = new CopyOnWriteArrayList<>();
    private final Collection<LoggedRequest> requests = new ConcurrentLinkedQueue<>();
    private final Path folder;
    private final Duck duck;
    private final Catalog catalog;
    private final Buckets buckets;
    private final Jobs jobs;
    private final Front front;
    private final Dispatcher dispatcher = new Dispatcher(controls, this::admit);
    private final ReadService reads;
    private final WriteService writes;
    private final GrpcFront grpc;

    private GoogleServer() throws IOException {
        folder = Files.createTempDirectory("tidemark-google");
        duck = new Duck(folder, Evaluator::evaluate);
        catalog = new Catalog(duck, controls);
        buckets = new Buckets(controls);
        jobs = new Jobs(controls);
        Uploads uploads = new Uploads(folder);
        Routes routes = new Routes();
        uploads.addTo(routes);
        new StorageApi(buckets, uploads, controls).addTo(routes);
        new DatasetApi(catalog, controls).addTo(routes);
        new TableApi(catalog, controls).addTo(routes);
        Starter starter = new Starter(jobs, new Queries(catalog), new Loads(catalog, buckets), controls);
        new JobApi(jobs, starter, uploads).addTo(routes);
        new QueryApi(jobs, starter, catalog).addTo(routes);
        front = new Front(routes, this::admit, controls);
        reads = new ReadService(catalog, dispatcher);
        writes = new WriteService(catalog, dispatcher);
        grpc = new GrpcFront(List.of(reads, writes));
        createStartingResources();
    }

    /** Starts a server with the datasets {@code raw} and {@code scratch} and the bucket {@code staging}. */
    public static GoogleServer start() {
        try {
            return new GoogleServer();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The one server of this JVM. Do not close it; {@link #reset} it between tests. */
    public static GoogleServer shared() {
        return SHARED.get();
    }

    /** The address for {@code setHost} of both clients. */
    public URI endpoint() {
        return front.endpoint();
    }

    /** The address of the Storage Read and Write APIs, which speak gRPC without TLS. */
    public URI storageEndpoint() {
        return grpc.endpoint();
    }

    public void createDataset(String project, String name, String location) {
        catalog.datasets().create(project, name, location, Json.object());
    }

    /** With Google's default of seven days of soft delete. The bucket {@code staging} has that turned off. */
    public void createBucket(String name, String location) {
        buckets.create(name, location, Duration.ofDays(7));
    }

    /**
     * The rows of a query, or of a script's last statement. Values are String, Long, Double, Boolean, BigDecimal,
     * byte[], Instant, LocalDate, LocalTime, LocalDateTime, List and Map; JSON and GEOGRAPHY come as text.
     */
    public List<Map<String, Object>> query(String googleSql) {
        return answer(googleSql).rows();
    }

    record Answer(List<Map<String, Object>> rows, long bytesBilled) {}

    Answer answer(String googleSql) {
        return catalog.using(() -> {
            Result result = run(googleSql);
            return new Answer(
                    result.rows().map(rows -> Rows.toJava(duck, rows)).orElse(List.of()),
                    result.cost().billed());
        });
    }

    public void execute(String script) {
        catalog.using(() -> run(script));
    }

    /** The names of a dataset's tables and views, sorted. */
    public List<String> tables(String dataset) {
        TableName any = name(dataset, "any");
        return catalog.list(any.project(), any.dataset()).stream()
                .map(table -> table.name().table())
                .toList();
    }

    /** What a query of all of a table would process. */
    public long tableBytes(String dataset, String table) {
        return catalog.get(name(dataset, table)).bytes();
    }

    /** Removes a table as if its expiration time had come. */
    public void expireTable(String dataset, String table) {
        catalog.drop(name(dataset, table));
    }

    /** Takes the rows that the table has as streamed into it just now by {@code insertAll}, as the Firebase extension does. */
    public void markStreamed(String dataset, String table) {
        catalog.streaming().mark(catalog.get(name(dataset, table)));
    }

    /** Gives a table a row access policy that lets the caller see every row. */
    public void addRowAccessPolicy(String dataset, String table) {
        catalog.addRowAccessPolicy(name(dataset, table));
    }

    /** Tables that are made in the dataset from now on expire this long after their creation. */
    public void setDefaultExpiration(String dataset, Duration life) {
        setOnDataset(dataset, "defaultTableExpirationMs", life);
    }

    /** Partitioned tables that are made in the dataset from now on get this life for their partitions. */
    public void setDefaultPartitionExpiration(String dataset, Duration life) {
        setOnDataset(dataset, "defaultPartitionExpirationMs", life);
    }

    /** Takes the billing account away: DML is refused, and every dataset expires its tables after 60 days. */
    public void becomeSandbox() {
        controls.setSandbox(true);
        catalog.datasets()
                .names(PROJECT)
                .toList()
                .forEach(dataset -> setDefaultExpiration(dataset, Duration.ofDays(60)));
    }

    /** The names of a bucket's objects, sorted. */
    public List<String> objects(String bucket) {
        return List.copyOf(buckets.get(bucket).objects().keySet());
    }

    public byte[] object(String bucket, String name) {
        return buckets.object(bucket, name).bytes();
    }

    public List<LoggedRequest> requests() {
        return List.copyOf(requests);
    }

    public void clearRequests() {
        requests.clear();
    }

    public List<LoggedJob> jobs() {
        return jobs.log();
    }

    /** What clients have run up since the last reset or {@link #clearBill}. */
    public Bill bill() {
        return catalog.ledger().bill();
    }

    public void clearBill() {
        catalog.ledger().clear();
    }

    /** Makes clients' statements, loads and appends take as long as they do on BigQuery. */
    public void setRecordedTimes(boolean recorded) {
        controls.setRecordedTimes(recorded);
    }

    /** How long a load job stays RUNNING before it reads its files. */
    public void setLoadDuration(Duration duration) {
        controls.setLoadDuration(duration);
    }

    /** How long a query job stays RUNNING before its first statement. */
    public void setQueryDuration(Duration duration) {
        controls.setQueryDuration(duration);
    }

    /** How long the Write API takes to notice a new column, or a new table under an old name. It is 2 minutes at first. */
    public void setSchemaDelay(Duration delay) {
        controls.setSchemaDelay(delay);
    }

    /** Gives a read session no more streams than this, however many it asks for. */
    public void setMostReadStreams(int streams) {
        controls.setMostReadStreams(streams);
    }

    public void setRowsPerResponse(int rows) {
        controls.setRowsPerResponse(rows);
    }

    /** Holds each read stream to this many rows a second. Zero lifts the limit. */
    public void setReadRate(int rowsPerSecond) {
        controls.setReadRate(rowsPerSecond);
    }

    /**
     * For benchmarks: loads count lines and neither check nor keep them. A table's metadata and a bare COUNT(*) include
     * such rows; a query that reads a column does not see them.
     */
    public void setCountOnly(boolean countOnly) {
        controls.setCountOnly(countOnly);
    }

    /**
     * Tests shorten the client's back-off, so by default a {@code rateLimitExceeded} stands for the wait too and starts
     * the table's ten seconds afresh. With real windows, only the clock lifts the limit.
     */
    public void setRealRateWindows(boolean real) {
        controls.setRealRateWindows(real);
    }

    /** The server's clock, which CURRENT_TIMESTAMP(), expiration times and the quota windows follow. */
    public Instant now() {
        return controls.now();
    }

    public void setClockOffset(Duration offset) {
        controls.setClockOffset(offset);
    }

    public void advanceClock(Duration step) {
        controls.advanceClock(step);
    }

    /** Takes a permission such as {@code bigquery.tables.updateData} away, on every resource. */
    public void deny(String permission) {
        controls.deny(permission);
    }

    public void allow(String permission) {
        controls.allow(permission);
    }

    public Fault inject(Fault fault) {
        faults.add(fault);
        return fault;
    }

    /** Removes every fault, and drops the connections that hang. */
    public void clearFaults() {
        faults.clear();
        controls.releaseHanging();
    }

    /** Returns to the state just after the start: data, logs, faults, permissions, quotas and clock. */
    public void reset() {
        clearFaults();
        jobs.clear();
        reads.clear();
        writes.clear();
        controls.reset();
        catalog.clear();
        buckets.clear();
        clearRequests();
        createStartingResources();
    }

    @Override
    public void close() {
        clearFaults();
        front.close();
        grpc.close();
        dispatcher.close();
        jobs.close();
        duck.close();
        try {
            if (Files.exists(folder)) {
                MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Result run(String script) {
        return Session.run(catalog, Script.parse(script), QuerySettings.trusted(PROJECT));
    }

    private void setOnDataset(String dataset, String property, Duration life) {
        TableName any = name(dataset, "any");
        catalog.datasets().set(any.project(), any.dataset(), property, Long.toString(life.toMillis()));
    }

    private void createStartingResources() {
        createDataset(PROJECT, "raw", "US");
        createDataset(PROJECT, "scratch", "US");
        buckets.create("staging", "US", Duration.ZERO);
    }

    private List<Effect> admit(LoggedRequest request) {
        requests.add(request);
        return faults.stream().flatMap(fault -> fault.strike(request).stream()).toList();
    }

    private static TableName name(String dataset, String table) {
        return TableName.parse(List.of(dataset, table), PROJECT, null);
    }
}
