package dev.tidemark.internal.connector.elasticsearch.client;

import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One request.
 *
 * @param target the path and the query, escaped
 * @param limit the most bytes of the reply to hold
 * @param compressed whether to ask for gzip
 * @param silence how long the server may send nothing
 */
public record Call(
        String method, String target, @Nullable String body, int limit, boolean compressed, Duration silence) {
    private static final int METADATA_LIMIT = 64_000_000;
    private static final Escaper INDEX = new PercentEscaper("-_.*,", false);

    public static Call get(String target) {
        return of("GET", target, null);
    }

    public static Call of(String method, String target, @Nullable String body) {
        Duration silence = Duration.ofMillis(Long.getLong("tidemark.elasticsearch.timeoutMillis", 120_000));
        return new Call(method, target, body, METADATA_LIMIT, true, silence);
    }

    /** A list of indices as one segment of a path. */
    public static String segment(String indices) {
        return "/" + INDEX.escape(indices);
    }

    public Call holding(int bytes, boolean gzip) {
        return new Call(method, target, body, bytes, gzip, silence);
    }

    public Call within(Duration patience) {
        return new Call(method, target, body, limit, compressed, patience);
    }
}
