package dev.tidemark.internal.spi.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.connector.local.LocalStore;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.support.Retries;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A warehouse, a store, and short ways to fill and read tables. */
public abstract class WarehouseFixture {
    protected static final TableOptions PLAIN = new TableOptions(null, List.of());
    protected static final Column N = Column.of("n", ColumnType.INT64);

    @TempDir
    protected Path folder;

    protected final List<String> retried = new CopyOnWriteArrayList<>();
    protected Warehouse warehouse;
    protected Store store;
    protected TableName target;
    protected TableName staging;

    /** A warehouse whose dataset is new for each test, and the same within one. */
    protected abstract Warehouse open();

    protected Store openStore() {
        return new LocalStore(folder.resolve("staged"));
    }

    protected Retries retries() {
        return new Retries(Duration.ofMillis(2), (problem, attempt, delay) -> retried.add(problem));
    }

    @BeforeEach
    void openWarehouse() {
        warehouse = open();
        store = openStore();
        target = warehouse.target();
        staging = warehouse.work(Warehouse.STAGING_PREFIX + fresh());
    }

    @AfterEach
    void closeWarehouse() {
        warehouse.close();
        store.close();
    }

    protected static String fresh() {
        return "t" + UUID.randomUUID().toString().replace("-", "");
    }

    protected static Column repeated(String name, ColumnType type) {
        return new Column(name, type, Column.Mode.REPEATED, List.of(), "");
    }

    protected static Column record(String name, Column... fields) {
        return Column.of(name, ColumnType.RECORD).withFields(List.of(fields));
    }

    protected static Column records(String name, Column... fields) {
        return repeated(name, ColumnType.RECORD).withFields(List.of(fields));
    }

    /** Stages a file and returns its name. Single quotes in the rows stand for double ones. */
    protected String file(String... rows) {
        String name = "run/" + fresh() + ".json.gz";
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Store.Upload upload = store.create(name)) {
            try (OutputStream gzip = new GZIPOutputStream(bytes)) {
                for (String row : rows) {
                    gzip.write((row.replace('\'', '"') + "\n").getBytes(UTF_8));
                }
            }
            bytes.writeTo(upload);
            upload.commit();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return name;
    }

    protected void createStaging(Column... columns) {
        warehouse.prepare();
        warehouse.createStaging(staging, List.of(columns));
    }

    protected void createTarget(Column... columns) {
        warehouse.prepare();
        warehouse.create(target, List.of(columns), PLAIN);
    }

    protected LoadOutcome load(String jobId, String... files) {
        return warehouse.load(jobId, staging, columns(staging), store, List.of(files));
    }

    protected void fillStaging(String... rows) {
        assertThat(load(fresh(), file(rows))).isEqualTo(new LoadOutcome.Loaded(rows.length));
    }

    protected List<Column> columns(TableName table) {
        return warehouse.describe(table).orElseThrow().columns();
    }

    protected String sql(TableName table) {
        return warehouse.dialect().table(table);
    }

    protected String insert(long n) {
        return "INSERT INTO " + sql(target) + " (n) VALUES (" + n + ")";
    }

    protected List<Object> values(String select) {
        return warehouse.query(select, 10_000).values().stream()
                .map(row -> row.get(0))
                .toList();
    }

    protected List<Object> numbers(TableName table) {
        return values("SELECT n FROM " + sql(table) + " ORDER BY n");
    }
}
