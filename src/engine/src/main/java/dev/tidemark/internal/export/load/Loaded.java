package dev.tidemark.internal.export.load;

import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Findings;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.table.Baseline;
import java.util.List;

/**
 * An operation's rows, whole in a staging table.
 *
 * @param baseline the destination that the schema was resolved for
 * @param findings with the values that fit no column
 */
public record Loaded(
        Baseline baseline,
        TableName table,
        List<Column> columns,
        Schema schema,
        long rows,
        long bytes,
        Findings findings) {}
