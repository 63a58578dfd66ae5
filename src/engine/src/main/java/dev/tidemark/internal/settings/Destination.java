package dev.tidemark.internal.settings;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The {@code destination} section of an export. */
public sealed interface Destination {
    enum Mode {
        APPEND,
        MERGE,
        REPLACE
    }

    /** The table's own name, without dataset or schema. */
    String table();

    Mode mode();

    /** Tells this table from every other. Locks and staged work go by it, so that renaming an export changes nothing. */
    String identity();

    /** For people. */
    String label();

    /** @param by HOUR, DAY, MONTH or YEAR */
    record Partitioning(String column, String by) {}

    /** @param cluster null for the mode's default */
    record BigQuery(
            String project,
            String dataset,
            String table,
            Mode mode,
            @Nullable String location,
            String billingProject,
            String workProject,
            String workDataset,
            @Nullable Partitioning partition,
            @Nullable List<String> cluster,
            @Nullable Long maxBytesBilled,
            GoogleLogin login,
            @Nullable URI endpoint)
            implements Destination {
        @Override
        public String identity() {
            return "bigquery " + project + "." + dataset + "." + table;
        }

        @Override
        public String label() {
            return "BigQuery " + dataset + "." + table;
        }
    }

    record DuckDb(Path file, String schema, String table, Mode mode) implements Destination {
        @Override
        public String identity() {
            return "duckdb " + file + " " + (schema + "." + table).toLowerCase(Locale.ROOT);
        }

        @Override
        public String label() {
            return "DuckDB " + file.getFileName() + " " + table;
        }
    }
}
