package dev.tidemark.internal.connector.duckdb;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB has neither jobs nor expiry, so a staging table's comment stands in for both. Its first line tells when the table
 * was last used. Each further one names a load and its rows, and for a slice of large rows its least {@code _order}.
 */
final class StagingTables {
    private static final String LAST_USED = "Staging table, last used ";

    private StagingTables() {}

    static void create(DuckSession session, TableName table, List<Column> columns) throws SQLException {
        sweep(session, table);
        DuckTables.create(session, table, columns);
        note(session, table, loads(session, table));
    }

    /**
     * Runs the INSERT unless this job has been loaded, and returns the job's rows.
     *
     * @param first for a slice of large rows
     */
    static long loadOnce(DuckSession session, TableName table, String jobId, String insert, @Nullable Long first)
            throws SQLException {
        List<String> loads = loads(session, table);
        Optional<String> earlier =
                loads.stream().filter(load -> load.startsWith(jobId + " ")).findFirst();
        if (earlier.isPresent()) {
            return Long.parseLong(words(earlier.get()).get(1));
        }
        long rows = session.update(insert);
        note(
                session,
                table,
                ImmutableList.<String>builder()
                        .addAll(loads)
                        .add(jobId + " " + rows + (first == null ? "" : " " + first))
                        .build());
        return rows;
    }

    /** The least {@code _order} of each slice of large rows that was loaded into the table. */
    static Stream<Long> sliceStarts(Definitions.Definition table) {
        return table.comment()
                .lines()
                .skip(1)
                .flatMap(load -> words(load).stream().skip(2))
                .map(Long::valueOf);
    }

    private static List<String> words(String load) {
        return Splitter.on(' ').splitToList(load);
    }

    private static List<String> loads(DuckSession session, TableName table) throws SQLException {
        return DuckTables.comment(session, table)
                .orElseThrow(() -> DuckTables.missing(table))
                .lines()
                .skip(1)
                .toList();
    }

    private static void note(DuckSession session, TableName table, List<String> loads) throws SQLException {
        DuckTables.describeAs(session, table, LAST_USED + Instant.now() + "\n" + String.join("\n", loads));
    }

    private static void sweep(DuckSession session, TableName beside) throws SQLException {
        // Times in UTC sort as text.
        String abandoned = LAST_USED + Instant.now().minus(Duration.ofDays(1));
        for (Definitions.Definition table :
                session.definitions().list(session, beside.sibling(Warehouse.STAGING_PREFIX))) {
            if (table.comment().startsWith(LAST_USED) && table.comment().compareTo(abandoned) < 0) {
                DuckTables.drop(session, beside.sibling(table.name()));
            }
        }
    }
}
