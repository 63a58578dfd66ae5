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

    /** Whether the database runs inside this process, with this machine's memory and disk. */
    default boolean isEmbedded() {
        return false;
    }

    /** Whether a table can be partitioned and clustered. */
    default boolean hasPartitions() {
        return false;
    }

    /** Null for the mode's default. */
    default @Nullable Partitioning partition() {
        return null;
    }

    /** Null for the mode's default. */
    default @Nullable List<String> cluster() {
        return null;
    }

    /** The list price of one byte that a query bills, in US dollars. */
    default double pricePerByteBilled() {
        return 0;
    }

    /** @param by HOUR, DAY, MONTH or YEAR */
    record Partitioning(String column, String by) {}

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

        @Override
        public boolean hasPartitions() {
            return true;
        }

        /** On demand, for regions in the United States, as of December 2026. */
        @Override
        public double pricePerByteBilled() {
            return 6.25 / (1L << 40);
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

        @Override
        public boolean isEmbedded() {
            return true;
        }
    }
}
