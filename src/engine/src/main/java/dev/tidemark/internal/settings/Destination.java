package dev.tidemark.internal.settings;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code destination} section of an export. Each connector has a public record of its own for it. */
public interface Destination {
    enum Mode {
        APPEND,
        MERGE,
        REPLACE
    }

    /** The name of its type, as files write it. */
    String type();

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

    /** Empty for a destination outside Google Cloud. */
    default Optional<GoogleProject> googleProject() {
        return Optional.empty();
    }

    /** @param by HOUR, DAY, MONTH or YEAR */
    record Partitioning(String column, String by) {}
}
