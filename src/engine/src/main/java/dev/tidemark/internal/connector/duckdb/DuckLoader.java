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
import org.apache.commons.io.FileUtils;

/** Loads staged files into a staging table, in one transaction. */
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
            return new LoadOutcome.Loaded(insert(jobId, table, columns, files, USUAL_ROW_BYTES));
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            return new LoadOutcome.Failed(e);
        } finally {
            downloads.forEach(file -> FileUtils.deleteQuietly(file.toFile()));
        }
    }

    private long insert(String jobId, TableName table, List<Column> columns, List<Path> files, int longestRow) {
        String sql = LoadSql.insert(table, columns, files, longestRow);
        try {
            return database.transaction(session -> StagingTables.loadOnce(session, table, jobId, sql));
        } catch (TidemarkException e) {
            if (!e.is(WarehouseCode.ROW_TOO_LARGE) || longestRow == LONGEST_ROW_BYTES) {
                throw e;
            }
            return insert(jobId, table, columns, files, Math.min(LONGEST_ROW_BYTES, longestRow * 6));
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
