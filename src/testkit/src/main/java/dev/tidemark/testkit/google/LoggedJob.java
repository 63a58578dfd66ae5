package dev.tidemark.testkit.google;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * One job. {@code sql} is null for a load, {@code ended} while it runs, and the error unless it failed.
 *
 * @param table the destination of a load, as {@code project.dataset.table}
 * @param rows the rows that a load wrote
 */
public record LoggedJob(
        String id,
        String project,
        String location,
        Type type,
        String sql,
        List<String> uris,
        String table,
        long rows,
        Instant created,
        Instant ended,
        String errorReason,
        String errorMessage,
        Map<String, String> labels) {

    public enum Type {
        LOAD,
        QUERY
    }

    public boolean failed() {
        return errorReason != null;
    }
}
