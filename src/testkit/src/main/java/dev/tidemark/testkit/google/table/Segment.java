package dev.tidemark.testkit.google.table;

import java.time.Instant;
import java.util.List;

/**
 * Rows that were written together and never change: one DuckDB table, under the schema of its time. A table is a list
 * of segments, which makes snapshots and all-or-nothing jobs a matter of swapping lists.
 *
 * @param id the DuckDB table, or null when the rows were only counted
 * @param bytes the logical size of each column
 * @param streamed when the last of the rows came through the Storage Write API, or null if they came another way
 */
public record Segment(String id, List<Field> schema, long rows, List<Long> bytes, Instant streamed) {
    public Segment(String id, List<Field> schema, long rows, List<Long> bytes) {
        this(id, schema, rows, bytes, null);
    }

    public Segment streamedAt(Instant time) {
        return new Segment(id, schema, rows, bytes, time);
    }
}
