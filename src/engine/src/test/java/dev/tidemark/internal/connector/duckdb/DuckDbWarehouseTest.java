package dev.tidemark.internal.connector.duckdb;

import static dev.tidemark.internal.spi.warehouse.Failures.assertFails;
import static dev.tidemark.internal.spi.warehouse.Failures.assertStopsWhenInterrupted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CheckReport.Outcome;
import dev.tidemark.api.TidemarkException.Kind;
import dev.tidemark.internal.connector.local.LocalStore;
import dev.tidemark.internal.connector.local.OtherProcess;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.spi.warehouse.WarehouseFixture;
import dev.tidemark.internal.support.Retries;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DuckDbWarehouseTest extends WarehouseFixture {
    @Override
    protected Warehouse open() {
        return open(database(), "main", retries());
    }

    private Path database() {
        return folder.resolve("shop.duckdb");
    }

    private static Warehouse open(Path file, String schema, Retries retries) {
        return new DuckDbWarehouse(new DuckDbSettings(file, schema, "orders", Destination.Mode.APPEND), retries);
    }

    private void use(Path file, String schema) {
        warehouse.close();
        warehouse = open(file, schema, retries());
        target = warehouse.target();
    }

    @Test
    void readingCreatesNoFile() {
        warehouse.describe(target);
        warehouse.check(null);
        warehouse.drop(target);
        assertThat(values("SELECT 1")).containsExactly(1L);
        assertFails(Kind.NEEDS_FIX, () -> numbers(target));
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"raw.duckdb,raw", "main.duckdb,main", "memory.db,raw", "temp,main", "data.csv,My Schema", "a b.c.db,a b"
    })
    void aFileMayBeNamedLikeASchemaAndItsViewsWorkForOtherPrograms(String name, String schema) throws SQLException {
        use(folder.resolve("new").resolve(name), schema);
        createTarget(N);
        warehouse.execute(insert(5));
        warehouse.defineView(target.sibling("latest"), "SELECT * FROM " + sql(target), "");
        assertThat(numbers(target.sibling("latest"))).containsExactly(5L);

        warehouse.close();
        try (Connection theirs = DriverManager.getConnection("jdbc:duckdb:")) {
            String catalog = name.startsWith(schema) && !schema.equals("main") ? schema : "theirs";
            theirs.createStatement()
                    .execute("ATTACH '" + folder.resolve("new").resolve(name) + "' AS \"" + catalog
                            + "\" (TYPE duckdb)");
            ResultSet result = theirs.createStatement()
                    .executeQuery("SELECT n FROM \"" + catalog + "\"." + sql(target.sibling("latest")));
            assertThat(result.next()).isTrue();
        }
    }

    @ParameterizedTest
    @DisabledOnOs(OS.WINDOWS)
    @ValueSource(strings = {"a;b=c", "what?x=1", "it's \"so\"", "[ab]*", "n=5", "{a,b}"})
    void pathsStayText(String name) {
        use(folder.resolve(name + ".duckdb"), "main");
        store = new LocalStore(folder.resolve(name));
        createStaging(N);
        fillStaging("{'n':1}");
        assertThat(numbers(staging)).containsExactly(1L);
        warehouse.close();
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder(name, name + ".duckdb");
    }

    @ParameterizedTest
    @DisabledOnOs(OS.WINDOWS)
    @ValueSource(strings = {"what?/shop.duckdb", "back\\slash.duckdb"})
    void aPathThatDuckDbWouldMisreadIsRefused(String path) {
        use(folder.resolve(path), "main");
        assertFails(Kind.NEEDS_FIX, warehouse::prepare).contains("no backslash, and no question mark");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void typesThatWouldRoundAreNotWritten() {
        warehouse.execute("""
                CREATE TABLE orders (a INTEGER NOT NULL, b UTINYINT NOT NULL DEFAULT 1, c FLOAT, d DECIMAL(10,2),
                  e DECIMAL(20,12), f TIMESTAMP_MS, g UUID, h INT[][], i INT[3], j MAP(INT, INT), k AS (a + 1),
                  l STRUCT(x FLOAT), m STRUCT("a, ""b"" (" SMALLINT, c ENUM('x)', 'y'))[], n STRUCT("a, ""b"" (" INT)[])""");
        assertThat(columns(target))
                .filteredOn(column -> column.type() != ColumnType.OTHER)
                .containsExactly(
                        new Column("a", ColumnType.INT64, Column.Mode.REQUIRED, List.of(), ""),
                        Column.of("b", ColumnType.INT64),
                        Column.of("e", ColumnType.NUMERIC),
                        records("n", Column.of("a, \"b\" (", ColumnType.INT64)));
    }

    @Test
    void aQueryOfAnyTypeGivesPlainValues() {
        String select = "SELECT 1::TINYINT, 18446744073709551616::HUGEINT, 0.1::FLOAT, 1.50, NULL, [], INTERVAL 2 DAY,"
                + " MAP {1: 2}, [[1], NULL], {'a': NULL::INT}.a, {'t': TIMESTAMP '2020-01-02 03:04:05'}::STRUCT(t TIMESTAMP_NS),"
                + " '2020-01-01'::TIMESTAMPTZ";
        assertThat(warehouse.query(select, 1).values().get(0))
                .containsExactly(
                        1L,
                        new BigDecimal("18446744073709551616"),
                        0.1,
                        new BigDecimal("1.5"),
                        null,
                        List.of(),
                        "2 days",
                        "{1=2}",
                        Arrays.asList(List.of(1L), null),
                        null,
                        Map.of("t", "2020-01-02T03:04:05"),
                        Instant.parse("2020-01-01T00:00:00Z"));
    }

    @Test
    void namesIgnoreTheCaseOfAsciiLettersOnly() {
        warehouse.execute("CREATE TABLE ORDERS (n BIGINT); CREATE TABLE \"É\" (n BIGINT)");
        assertThat(columns(target)).containsExactly(N);
        assertThat(warehouse.describe(target.sibling("é"))).isEmpty();
    }

    @Test
    void aScanGivesEveryRowOfATableWithItsOwnRowid() {
        warehouse.execute("CREATE TABLE orders AS SELECT CASE WHEN n > 0 THEN -n END AS RowId FROM range(40) AS r(n)");
        List<List<Object>> rows = new ArrayList<>();
        warehouse.scan(target, rows::add);
        assertThat(rows).hasSize(40).doesNotHaveDuplicates();
    }

    @Test
    void loadsARowOfAHundredMegabytes() {
        createStaging(Column.of("s", ColumnType.STRING));
        fillStaging("{'s':'small'}", "{'s':'" + "x".repeat(99_999_000) + "'}");
        assertThat(values("SELECT max(length(s)) FROM " + sql(staging))).containsExactly(99_999_000L);
    }

    @Test
    void largeRowsArePublishedInSlicesAndStillAllOrNone() {
        Column order = Column.of("_order", ColumnType.INT64);
        Column text = Column.of("s", ColumnType.STRING);
        createStaging(order, text);
        createTarget(order, text);
        fillStaging(IntStream.range(0, 80)
                .mapToObj(row -> "{'_order':" + row + ",'s':'" + "x".repeat(900_000) + "'}")
                .toArray(String[]::new));
        String insert = "INSERT INTO " + sql(target) + " SELECT * FROM " + sql(staging) + " AS s WHERE s._order != 7"
                + warehouse.dialect().inSlice("s._order");

        assertFails(Kind.NEEDS_FIX, () -> warehouse.transact(fresh(), List.of(insert, "SELECT error('too late')")))
                .contains("too late");
        assertThat(values("SELECT _order FROM " + sql(target))).isEmpty();

        warehouse.transact(fresh(), List.of(insert));
        assertThat(values("SELECT count(DISTINCT _order) || '/' || count(*) FROM " + sql(target)))
                .containsExactly("79/79");
        assertThat(values("SELECT count(DISTINCT row_group_id) FROM pragma_storage_info('orders')"))
                .containsExactly(3L);
        assertThat(folder.resolve("shop.duckdb.tidemark-spill")).doesNotExist();

        warehouse.execute("CREATE TABLE " + sql(target.sibling("copy")) + " AS SELECT t.* FROM " + sql(target)
                + " AS t WHERE TRUE" + warehouse.dialect().inSlice(Dialect.STORED_ROW));
        assertThat(values("SELECT count(DISTINCT _order) || '/' || count(*) FROM copy"))
                .containsExactly("79/79");
        assertThat(values("SELECT count(DISTINCT row_group_id) FROM pragma_storage_info('copy')"))
                .containsExactly(3L);
    }

    @Test
    void aQueryChangesNothingThoughTheFileIsHeldForWriting() {
        warehouse.execute("CREATE SEQUENCE numbers");
        createTarget(N);
        assertFails(Kind.NEEDS_FIX, () -> warehouse.query("SELECT nextval('numbers')", 1))
                .contains("read-only");
    }

    @Test
    void aWideTableKeepsEveryDescription() {
        List<Column> columns = IntStream.range(0, 150)
                .mapToObj(i -> new Column(
                        "c" + i, ColumnType.INT64, Column.Mode.NULLABLE, List.of(), i == 120 ? "" : "It's " + i))
                .toList();
        createTarget(columns.toArray(Column[]::new));
        assertThat(warehouse.describe(target).orElseThrow().columns()).isEqualTo(columns);
    }

    @Test
    void sweepsOnlyStagingTablesAbandonedForADay() {
        createStaging(N);
        TableName old = warehouse.work(Warehouse.STAGING_PREFIX + "old");
        warehouse.createStaging(old, List.of(N));
        createTarget(N);
        for (TableName table : List.of(old, target)) {
            warehouse.execute("COMMENT ON TABLE " + sql(table) + " IS 'Staging table, last used "
                    + Instant.now().minus(Duration.ofHours(25)) + "'");
        }

        warehouse.createStaging(warehouse.work(Warehouse.STAGING_PREFIX + "new"), List.of(N));

        assertThat(warehouse.describe(old)).isEmpty();
        assertThat(warehouse.describe(staging)).isPresent();
        assertThat(warehouse.describe(target)).isPresent();
    }

    @Test
    void waitsForAnotherProcessAndThenNamesIt() throws IOException {
        createTarget(N);
        // That the other process gets the file shows that an idle warehouse does not hold it.
        try (OtherProcess other = new OtherProcess("duckdb", database());
                Warehouse patient =
                        open(database(), "main", new Retries(Duration.ofMillis(1), (p, n, d) -> other.kill()))) {
            assertFails(Kind.UNAVAILABLE, () -> warehouse.describe(target))
                    .contains("shop.duckdb is open in", "PID " + other.pid(), "Close it there");
            assertThat(patient.query("SELECT n FROM theirs", 1).values()).containsExactly(List.of(7L));
        }
    }

    @Test
    void anInterruptCancelsTheStatementAndRollsBack() {
        createTarget(N);
        Path started = folder.resolve("started.csv");
        List<String> endless = List.of(
                insert(1),
                "COPY (SELECT 1) TO '" + started + "'",
                "SELECT max(hash(range)) FROM range(10000000000000)");
        assertStopsWhenInterrupted(() -> warehouse.transact(fresh(), endless), () -> Files.exists(started));
        assertThat(numbers(target)).isEmpty();
    }

    @Test
    void whatAUsersSqlSetsOrLeavesOpenEndsWithIt() {
        createTarget(N);
        warehouse.execute("SET GLOBAL default_order = 'DESC'; BEGIN; " + insert(1));
        assertThat(values("SELECT unnest([2, 1]) AS n ORDER BY n")).containsExactly(1L, 2L);
        assertThat(numbers(target)).isEmpty();
    }

    @Test
    void anotherKindOfFileIsLeftAlone() throws IOException {
        Files.writeString(database(), "some notes");
        assertFails(Kind.NEEDS_FIX, warehouse::prepare).contains("is not a DuckDB database");
        assertThat(warehouse.check(null)).extracting(Finding::outcome).containsExactly(Outcome.FAILED);
        assertThat(database()).hasContent("some notes");
    }

    @Test
    void aFolderInTheFilesPlaceIsNamed() throws IOException {
        Files.createDirectory(database());
        assertFails(Kind.NEEDS_FIX, warehouse::requireUsable).contains("is a folder, not a file");
    }
}
