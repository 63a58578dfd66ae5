package dev.tidemark.internal.spi.warehouse;

import dev.tidemark.internal.spi.result.ResultField;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries that a person wrote or asked for. Anything but one SELECT is refused, and nothing is written, not even by
 * a function inside the query. Names default as in {@link Warehouse#query}, and values are as they are there.
 */
public interface Selects {

    /** @param bytesBilled zero only where queries are free */
    record Estimate(List<ResultField> fields, long bytesBilled) {}

    interface Reader<T> {
        /** It may stop early. It is called again, with the rows from the start, if the query has to be repeated. */
        T read(List<ResultField> fields, Iterator<List<@Nullable Object>> rows);
    }

    /** Checks the query, and costs nothing. */
    Estimate estimate(String sql);

    /** Holds a bounded part of the result at a time. A query that would bill more than the limit fails, and bills nothing. */
    <T> T read(String sql, long mostBytesBilled, Reader<T> reader);
}
