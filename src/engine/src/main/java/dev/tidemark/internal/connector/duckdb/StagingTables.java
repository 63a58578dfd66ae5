package dev.tidemark.internal.connector.duckdb;

import static dev.tidemark.internal.connector.duckdb.Instance.literal;
import static dev.tidemark.internal.spi.warehouse.Dialect.DUCKDB;

import com.google.common.collect.ImmutableList;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * DuckDB has neither jobs nor expiry, so a staging table's comment stands in for both. Its first line tells when the table
 * was last used, and each further one names a load and its rows.
 */
final class StagingTables {
    private static final String LAST_USED = "Staging table, last used ";

    private StagingTables() {}

    static void create(DuckSession session, TableName table, List<Column> columns) throws SQLException {
        sweep(session, table);
        DuckTables.create(session, table, columns);
        note(session, table, loads(session, table));
    }

    /** Runs the INSERT unless this job has been loaded, and returns the job's rows. */
    static long loadOnce(DuckSession session, TableName table, String jobId, String insert) throws SQLException {
        List<String> loads = loads(session, table);
        Optional<String> earlier =
                loads.stream().filter(load -> load.startsWith(jobId + " ")).findFirst();
        if (earlier.isPresent()) {
            return Long.parseLong(earlier.get().substring(jobId.length() + 1));
        }
        long rows = session.update(insert);
        note(
                session,
                table,
                ImmutableList.<String>builder()
                        .addAll(loads)
                        .add(jobId + " " + rows)
                        .build());
        return rows;
    }

    private static List<String> loads(DuckSession session, TableName table) throws SQLException {
        return DuckTables.comment(session, table)
                .orElseThrow(() -> DuckTables.missing(table))
                .lines()
                .skip(1)
                .toList();
    }

    private static void note(DuckSession session, TableName table, List<String> loads) throws SQLException {
        session.execute("COMMENT ON TABLE " + DUCKDB.table(table) + " IS "
                + literal(LAST_USED + Instant.now() + "\n" + String.join("\n", loads)));
    }

    private static void sweep(DuckSession session, TableName beside) throws SQLException {
        String abandoned = "SELECT table_name FROM duckdb_tables() WHERE " + DuckTables.inSchema(beside.dataset())
                + " AND starts_with(table_name, " + literal(Warehouse.STAGING_PREFIX) + ")"
                + " AND TRY_CAST(regexp_extract(comment, '^" + LAST_USED + "(\\S+)', 1) AS TIMESTAMPTZ)"
                + " < current_timestamp - INTERVAL 1 DAY";
        for (String name : session.select(abandoned, row -> row.getString(1))) {
            session.execute("DROP TABLE " + DUCKDB.table(beside.sibling(name)));
        }
    }
}
