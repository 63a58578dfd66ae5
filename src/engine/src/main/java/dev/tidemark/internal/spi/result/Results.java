package dev.tidemark.internal.spi.result;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an unload selects. Constructing one makes no call. Every failure is a {@link TidemarkException}, thrown
 * after transient faults were retried, and an interrupt ends any call promptly.
 */
public interface Results extends AutoCloseable {
    /**
     * What a dry run found.
     *
     * @param query what has to run into a temporary table first; null when a table is read directly
     * @param queryBytes what queries will scan
     * @param readBytes an estimate of what the streams will read
     * @param tableBytes the whole size of the tables that are read; null when that is unknown
     * @param mostRows zero when unknown
     */
    record Plan(
            LocalDate date,
            List<ResultField> fields,
            @Nullable String query,
            String location,
            long queryBytes,
            long readBytes,
            @Nullable Long tableBytes,
            long mostRows,
            int streams) {
        public long bytesScanned() {
            return query == null ? readBytes : queryBytes;
        }
    }

    /**
     * The result at one moment, cut into streams. There may be none if it is empty.
     *
     * @param rows how many the streams must hold together; null if that could not be found out
     * @param mostRows an estimate, which like that of the bytes may ignore a filter
     */
    record Snapshot(List<Stream> streams, @Nullable Long rows, long mostRows, long bytes) {}

    /**
     * All that another process needs to read a part of a snapshot. It holds no secret.
     *
     * @param encoding how the service writes these fields
     */
    record Stream(String name, List<ResultField> fields, String encoding) {}

    /** List prices in US dollars: of a byte that a query bills, that a stream reads, and that leaves the service's cloud. */
    record Prices(double perByteBilled, double perByteRead, double perByteOfEgress) {}

    Prices prices();

    /** Whether the day decides which rows are selected. Makes no call. */
    boolean dependsOnDate();

    /** Costs nothing and writes nothing. */
    Plan plan(LocalDate date);

    /** Finds, without writing, what else a run of this plan would be refused. Reports instead of throwing. */
    List<CheckReport.Finding> check(Plan plan);

    /** Runs the plan's query, if it has one, into a table that expires by itself. */
    Snapshot open(Plan plan, String run, Consumer<Warning> warnings);

    /** Hands over each row once, on this thread, also when the stream breaks. Several threads may read at once. */
    void read(Stream stream, Consumer<@Nullable Object[]> rows);

    /** Removes the run's temporary table, if there is one. */
    void discard(String run);

    @Override
    void close();
}
