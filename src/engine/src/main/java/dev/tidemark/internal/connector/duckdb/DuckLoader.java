package dev.tidemark.internal.connector.duckdb;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.LoadOutcome;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.WarehouseCode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.apache.commons.io.FileUtils;

/** Loads staged files into a staging table: in one transaction, or in one for each slice of {@link LargeRows}. */
final class DuckLoader {
    /** DuckDB sets aside twice the longest row for each thread, so the limit is raised only for files that need it. */
    private static final int USUAL_ROW_BYTES = 4 << 20;

    private static final int LONGEST_ROW_BYTES = 101 << 20;

    private final DatabaseFile database;

    DuckLoader(DatabaseFile database) {
        this.database = database;
    }

    LoadOutcome load(String jobId, TableName table, List<Column> columns, Store store, List<String> names) {
        List<Path> downloads = new ArrayList<>();
        try {
            List<Path> files = new ArrayList<>();
            for (String name : names) {
                files.add(onDisk(store, name, downloads));
            }
            return new LoadOutcome.Loaded(load(jobId, table, columns, files, downloads));
        } catch (IOException e) {
            return new LoadOutcome.Failed(
                    DuckErrors.of(FileUtils.getTempDirectory().toPath(), e));
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            return new LoadOutcome.Failed(e);
        } finally {
            downloads.forEach(file -> FileUtils.deleteQuietly(file.toFile()));
        }
    }

    private long load(String jobId, TableName table, List<Column> columns, List<Path> files, List<Path> scratch)
            throws IOException {
        List<Path> large = new ArrayList<>();
        for (Path file : files) {
            if (LargeRows.areIn(file)) {
                large.add(file);
            }
        }
        List<Path> usual = files.stream().filter(file -> !large.contains(file)).toList();
        List<Long> rows = new ArrayList<>();
        if (!usual.isEmpty()) {
            LoadSql.Input input = new LoadSql.Input(usual, "gzip");
            rows.add(withRoomForRows(
                    USUAL_ROW_BYTES,
                    longest -> database.transaction(session -> StagingTables.loadOnce(
                            session, table, jobId, LoadSql.insert(table, columns, input, longest), null))));
        }
        for (Path file : large) {
            Path slice = Files.createTempFile("tidemark-", ".json");
            scratch.add(slice);
            LargeRows.inSlices(
                    file, slice, () -> rows.add(loadSlice(jobId + "_" + rows.size(), table, columns, slice)));
        }
        return rows.stream().mapToLong(Long::longValue).sum();
    }

    private long loadSlice(String jobId, TableName table, List<Column> columns, Path slice) {
        LoadSql.Input input = new LoadSql.Input(List.of(slice), "uncompressed");
        long rows = withRoomForRows(
                USUAL_ROW_BYTES,
                longest -> database.transaction(session -> {
                    LargeRows.keepApart(session);
                    long first = session.select(LoadSql.leastOrder(input, longest), row -> row.getLong(1))
                            .get(0);
                    return StagingTables.loadOnce(
                            session, table, jobId, LoadSql.insert(table, columns, input, longest), first);
                }));
        database.use(DatabaseFile.Access.WRITE, session -> {
            session.execute("CHECKPOINT");
            return true;
        });
        return rows;
    }

    private static long withRoomForRows(int longestRow, IntToLongFunction load) {
        try {
            return load.applyAsLong(longestRow);
        } catch (TidemarkException e) {
            if (!e.is(WarehouseCode.ROW_TOO_LARGE) || longestRow == LONGEST_ROW_BYTES) {
                throw e;
            }
            return withRoomForRows(Math.min(LONGEST_ROW_BYTES, longestRow * 6), load);
        }
    }

    private static Path onDisk(Store store, String name, List<Path> downloads) {
        URI uri = store.locate(name);
        if ("file".equals(uri.getScheme()) && Files.exists(Path.of(uri))) {
            return Path.of(uri);
        }
        try (InputStream in = store.open(name)) {
            Path copy = Files.createTempFile("tidemark-", ".json.gz");
            downloads.add(copy);
            FileUtils.copyToFile(in, copy.toFile());
            return copy;
        } catch (IOException e) {
            throw DuckErrors.of(FileUtils.getTempDirectory().toPath(), e);
        }
    }
}
