package dev.tidemark.internal.connector.duckdb;

import static dev.tidemark.internal.spi.warehouse.Dialect.DUCKDB;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.connector.duckdb.DatabaseFile.Access;
import dev.tidemark.internal.schema.Column;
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
import dev.tidemark.internal.support.CheckSteps;
import dev.tidemark.internal.support.NewFiles;
import dev.tidemark.internal.support.Retries;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A DuckDB file, which is held only while operations follow each other closely. */
public final class DuckDbWarehouse implements Warehouse {
    private static final long PAGE_CHARACTERS = 4_000_000;

    private final Path file;
    private final TableName target;
    private final DatabaseFile database;

    public DuckDbWarehouse(DuckDbSettings destination, Retries retries) {
        this.file = destination.file().toAbsolutePath();
        this.target = new TableName("", destination.schema(), destination.table());
        this.database = new DatabaseFile(file, destination.schema(), retries);
    }

    @Override
    public Dialect dialect() {
        return DUCKDB;
    }

    @Override
    public TableName target() {
        return target;
    }

    @Override
    public TableName work(String table) {
        return target.sibling(table);
    }

    /** DuckDB runs in this process, so its clock is ours. */
    @Override
    public Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MICROS);
    }

    @Override
    public Optional<TableInfo> describe(TableName table) {
        return Files.exists(file)
                ? database.use(Access.READ, session -> DuckTables.describe(session, table))
                : Optional.empty();
    }

    @Override
    public Optional<TableInfo> outline(TableName table) {
        return Files.exists(file)
                ? database.use(Access.READ, session -> DuckTables.outline(session, table))
                : Optional.empty();
    }

    @Override
    public List<TableName> tables(TableName prefix) {
        return list(false, prefix);
    }

    @Override
    public List<TableName> views(TableName prefix) {
        return list(true, prefix);
    }

    @Override
    public Rows head(TableName table, int limit) {
        return database.use(Access.READ, session -> {
            DuckTables.requirePresent(session, table);
            return Select.run(session, "SELECT * FROM " + DUCKDB.table(table), limit);
        });
    }

    @Override
    public Rows query(String sql, int limit) {
        return database.use(Access.READ, session -> {
            // The file may be attached for another export's writes.
            session.execute("BEGIN TRANSACTION READ ONLY");
            return Select.run(session, sql, limit);
        });
    }

    @Override
    public Selects selects() {
        return new DuckSelects(database);
    }

    @Override
    public void requireUsable() {
        if (File.separatorChar == '/' && file.toString().matches("(?s).*(\\?.*/|\\\\).*")) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    "DuckDB cannot write to " + file + ".",
                    "Choose a path with no backslash, and no question mark in a folder's name.");
        }
        Path existing = NewFiles.nearestExisting(file);
        if (existing.equals(file) == Files.isDirectory(existing)) {
            throw CommonCode.FILE_ERROR.needsFix(
                    existing + (existing.equals(file) ? " is a folder, not a file." : " is a file, not a folder."),
                    DuckErrors.OTHER_PATH);
        }
        // The log of unfinished changes lies beside the file.
        for (Path path : List.of(existing, NewFiles.nearestExisting(file.resolveSibling(".")))) {
            if (!Files.isWritable(path)) {
                throw CommonCode.FILE_ERROR.needsFix(
                        "You may not write to " + path.normalize() + ".", DuckErrors.OTHER_PATH);
            }
        }
    }

    /** A file that can be written takes every change. */
    @Override
    public void requireWritable(Set<TableChange> changes) {
        requireUsable();
    }

    /** Whoever can open the file sees all of it. */
    @Override
    public Set<Protection> protections(TableName table) {
        return Set.of();
    }

    @Override
    public void prepare() {
        requireUsable();
        change(session -> {
            if (!session.definitions().hasSchema(session, target.dataset())) {
                session.define("CREATE SCHEMA " + DUCKDB.name(target.dataset()));
            }
        });
    }

    @Override
    public void create(TableName table, List<Column> columns, TableOptions layout) {
        change(session -> DuckTables.create(session, table, columns));
    }

    @Override
    public void createLike(TableName table, TableName original, List<Successor> columns) {
        change(session -> DuckTables.createLike(session, table, original, columns));
    }

    @Override
    public void replace(TableName table, TableName successor) {
        change(session -> {
            if (DuckTables.comment(session, successor).isPresent()) {
                DuckTables.drop(session, table);
                session.define(DUCKDB.rename(successor, table.table()));
            }
        });
    }

    /** The driver holds a whole result, so each page is a query, sized by the one before it. */
    @Override
    public void scan(TableName table, Consumer<List<@Nullable Object>> sink) {
        // The columns get other names, since one may be called rowid.
        int width = outline(table)
                .orElseThrow(() -> DuckTables.missing(table))
                .columns()
                .size();
        String from = " FROM " + DUCKDB.table(table) + " AS t"
                + IntStream.range(0, width).mapToObj(i -> "c" + i).collect(Collectors.joining(", ", "(", ")"));
        long end = (Long) requireNonNull(query("SELECT COALESCE(MAX(rowid) + 1, 0)" + from, 1)
                .values()
                .get(0)
                .get(0));
        int size = 16;
        for (long first = 0; first < end; ) {
            List<List<@Nullable Object>> page = query(
                            "SELECT *" + from + " WHERE rowid >= " + first + " AND rowid < " + (first + size), size)
                    .values();
            page.forEach(sink);
            first += size;
            long characters =
                    page.stream().mapToLong(row -> row.toString().length()).sum();
            size = Ints.constrainToRange(
                    Ints.saturatedCast(size * PAGE_CHARACTERS / (characters + 1)), 1, Math.min(8 * size, 50_000));
        }
    }

    @Override
    public void createStaging(TableName table, List<Column> columns) {
        change(session -> StagingTables.create(session, table, columns));
    }

    @Override
    public void addColumns(TableName table, List<Column> columns) {
        change(session -> DuckTables.addColumns(session, table, columns));
    }

    @Override
    public void defineView(TableName view, String sql, String description) {
        // A view finds a bare name in its own schema, while raw.orders is ambiguous for whoever opens raw.duckdb.
        String query = database.isNamedLikeSchema()
                ? sql.replace("FROM " + DUCKDB.table(target), "FROM " + DUCKDB.name(target.table()))
                : sql;
        change(session -> {
            session.define("CREATE OR REPLACE VIEW " + DUCKDB.table(view) + " AS " + query);
            session.execute("COMMENT ON VIEW " + DUCKDB.table(view) + " IS " + Instance.literal(description));
        });
    }

    @Override
    public void describeAs(TableName table, String description) {
        change(session -> DuckTables.describeAs(session, table, description));
    }

    /** Unlike {@link #describe}, it reads no row. */
    @Override
    public Optional<String> description(TableName table) {
        return Files.exists(file)
                ? database.use(Access.READ, session -> DuckTables.comment(session, table))
                : Optional.empty();
    }

    @Override
    public void amendDescription(TableName table, UnaryOperator<String> change) {
        if (description(table).isEmpty()) {
            prepare();
        }
        change(session -> {
            DuckTables.create(session, table, PLACEHOLDER_COLUMNS);
            DuckTables.describeAs(
                    session,
                    table,
                    change.apply(DuckTables.comment(session, table).orElseThrow()));
        });
    }

    /** Nothing expires in DuckDB. */
    @Override
    public void retain(TableName table) {}

    @Override
    public void keepAs(TableName table, String backupName) {
        if (Files.exists(file)) {
            change(session -> DuckTables.keepAs(session, table, backupName));
        }
    }

    @Override
    public void drop(TableName table) {
        if (Files.exists(file)) {
            change(session -> DuckTables.drop(session, table));
        }
    }

    @Override
    public void execute(String sql) {
        database.use(Access.WRITE_ONCE, session -> {
            for (String statement : Slicing.of(session, target, List.of(sql)).orElse(List.of(sql))) {
                session.execute(statement);
            }
            return true;
        });
    }

    /** Operations take turns at the file, so there are no conflicts. */
    @Override
    public void transact(String id, List<String> statements) {
        database.use(Access.WRITE, session -> Slicing.of(session, target, statements))
                .ifPresentOrElse(
                        database::replaceAfter,
                        () -> change(session -> {
                            for (String statement : statements) {
                                session.execute(statement);
                            }
                        }));
    }

    @Override
    public LoadOutcome load(String jobId, TableName table, List<Column> columns, Store store, List<String> files) {
        return new DuckLoader(database).load(jobId, table, columns, store, files);
    }

    @Override
    public Duration loadGap(int jobsSoFar) {
        return Duration.ZERO;
    }

    @Override
    public Optional<String> link(String jobId) {
        return Optional.empty();
    }

    @Override
    public boolean bills() {
        return false;
    }

    @Override
    public List<Finding> check(@Nullable String stagingLocation) {
        return List.of(CheckSteps.of("DuckDB file", () -> {
            requireUsable();
            describe(target);
            return file + (Files.exists(file) ? " is writable." : " can be created.");
        }));
    }

    @Override
    public void close() {
        database.close();
    }

    private List<TableName> list(boolean views, TableName prefix) {
        return Files.exists(file)
                ? database.use(Access.READ, session -> DuckTables.list(session, views, prefix))
                : List.of();
    }

    private void change(DuckSession.Steps steps) {
        database.transaction(session -> {
            steps.run(session);
            return true;
        });
    }
}
