package dev.tidemark.internal.spi.warehouse;

import dev.tidemark.internal.schema.Column;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as it is now.
 *
 * @param columns empty for a view
 * @param filterColumn the column that every query must filter on, if the table requires a partition filter;
 *     {@code _PARTITIONTIME} where it is partitioned by ingestion time
 * @param layoutColumns those that it is partitioned or clustered by
 * @param defaulted the columns that get a value by themselves where a row gives none
 * @param bytes what a query of all of it would bill; zero where queries are free
 * @param revision differs from an earlier one if rows were added, removed or changed in between, and sometimes when none were; an edit of data columns alone may go unseen
 * @param streamed whether rows that were streamed in are still in BigQuery's buffer; {@code rows} counts them by estimate
 */
public record TableInfo(
        boolean view,
        String description,
        List<Column> columns,
        @Nullable String filterColumn,
        List<String> layoutColumns,
        List<String> defaulted,
        long rows,
        long bytes,
        String revision,
        boolean streamed) {
    private static final String AS_OF = " as of ";

    /** The revision of a table whose rows expire unseen, so that what is known of it holds only for that period. */
    public static String expiring(String revision, Instant period) {
        return revision + AS_OF + period;
    }

    /** Like equal revisions, except that the mere passing of time is no change. */
    public boolean isUnwrittenSince(TableInfo earlier) {
        return lastWrite().equals(earlier.lastWrite());
    }

    private String lastWrite() {
        int end = revision.indexOf(AS_OF);
        return end < 0 ? revision : revision.substring(0, end);
    }
}
