package dev.tidemark.internal.table.sql;

import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows in a staging table, by how they were come by. Those with a negative {@code _order} only list a name. */
public sealed interface Staged {
    /** A table's name or a query in brackets. */
    String source(Dialect dialect);

    /** The same rows with every column, where {@link #source} has only Tidemark's. */
    default String values(Dialect dialect) {
        return source(dialect);
    }

    /** The table's rows that can equal or supersede a staged one, where each key is one document's. Empty for none. */
    Optional<String> relevant(StoredRows rows);

    /**
     * Documents as they were when they were read.
     *
     * @param whole all of the source's
     * @param least a cursor position below which no row of the table matters, if there is one
     * @param fates what became of the documents that were not staged, if that was found out
     */
    record Scanned(
            TableName table,
            boolean whole,
            @Nullable Long least,
            @Nullable Fates fates) implements Staged {
        @Override
        public String source(Dialect dialect) {
            return dialect.table(table);
        }

        @Override
        public Optional<String> relevant(StoredRows rows) {
            return Optional.of(least == null ? "TRUE" : rows.fromCursor(least));
        }
    }

    /**
     * Writes in the order in which they were heard of, each read at its own time. Some may have been heard twice.
     *
     * @param after a row that was read up to this time neither repeats nor supersedes any of them
     * @param tableIsOlder the state vouches that the table has no later row
     */
    record Heard(String source, String values, Instant after, boolean tableIsOlder) implements Staged {
        public Heard(String source, Instant after, boolean tableIsOlder) {
            this(source, source, after, tableIsOlder);
        }

        @Override
        public String values(Dialect dialect) {
            return values;
        }

        @Override
        public String source(Dialect dialect) {
            return source;
        }

        @Override
        public Optional<String> relevant(StoredRows rows) {
            return tableIsOlder && rows.areAllKnown() ? Optional.empty() : Optional.of(rows.readAfter(after));
        }
    }

    default @Nullable Fates fates() {
        return null;
    }

    default boolean whole() {
        return false;
    }
}
