package dev.tidemark.internal.export;

import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.time.Instant;
import java.util.List;

/**
 * A run's rows, whole in a staging table.
 *
 * @param baseline the destination that the schema was settled for
 * @param readFrom a time not after any read of the run, and after every read that has been published
 * @param readUntil the latest read, of this run or an earlier one
 */
public record Loaded(
        Baseline baseline,
        TableName table,
        List<Column> columns,
        Schema schema,
        long rows,
        long bytes,
        Instant readFrom,
        Instant readUntil) {}
