package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.Table;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads a table's resource. */
final class TableInfos {
    static final String INGESTION_TIME = "_PARTITIONTIME";

    private TableInfos() {}

    /** Whether the table expires this long after its creation, as one does that took its dataset's default. */
    static boolean expiresAfter(Table table, Duration life) {
        return table.getExpirationTime() != null
                && life.minusMillis(table.getExpirationTime() - table.getCreationTime())
                                .abs()
                                .toMinutes()
                        == 0;
    }

    static boolean partitionsExpire(Table table) {
        return table.getTimePartitioning() != null
                && table.getTimePartitioning().getExpirationMs() != null;
    }

    static TableInfo of(Table table) {
        boolean view = table.getView() != null || table.getMaterializedView() != null;
        String partition = partitionColumn(table);
        boolean filtered = Boolean.TRUE.equals(table.getRequirePartitionFilter())
                || (table.getTimePartitioning() != null
                        && Boolean.TRUE.equals(table.getTimePartitioning().getRequirePartitionFilter()));
        List<String> layout = new ArrayList<>();
        if (partition != null && !partition.equals(INGESTION_TIME)) {
            layout.add(partition);
        }
        if (table.getClustering() != null) {
            layout.addAll(requireNonNullElse(table.getClustering().getFields(), List.of()));
        }
        // A table that an old script streams into can have all its rows in the buffer.
        BigInteger buffered = table.getStreamingBuffer() == null
                ? null
                : table.getStreamingBuffer().getEstimatedRows();
        return new TableInfo(
                view,
                requireNonNullElse(table.getDescription(), ""),
                view ? List.of() : Schemas.columns(Tables.fields(table)),
                filtered ? partition : null,
                layout,
                Tables.fields(table).stream()
                        .filter(field -> field.getDefaultValueExpression() != null)
                        .map(field -> field.getName())
                        .toList(),
                orZero(table.getNumRows()) + orZero(buffered),
                orZero(table.getNumBytes()),
                revision(table),
                table.getStreamingBuffer() != null);
    }

    /** Rows that are streamed in, and partitions that expire, change the table well before they change its resource. */
    private static String revision(Table table) {
        if (table.getStreamingBuffer() != null) {
            return UUID.randomUUID().toString();
        }
        String revision = table.getLastModifiedTime() + "/" + table.getNumRows() + "/" + table.getNumBytes();
        return partitionsExpire(table)
                ? TableInfo.expiring(revision, Instant.now().truncatedTo(ChronoUnit.HOURS))
                : revision;
    }

    private static @Nullable String partitionColumn(Table table) {
        if (table.getTimePartitioning() != null) {
            return requireNonNullElse(table.getTimePartitioning().getField(), INGESTION_TIME);
        }
        return table.getRangePartitioning() == null
                ? null
                : table.getRangePartitioning().getField();
    }

    private static long orZero(@Nullable Number number) {
        return number == null ? 0 : number.longValue();
    }
}
