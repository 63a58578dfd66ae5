package dev.tidemark.internal.connector.elasticsearch.reading;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.elasticsearch.client.Call;
import dev.tidemark.internal.connector.elasticsearch.client.Cluster;
import dev.tidemark.internal.connector.elasticsearch.client.Rejection;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.support.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the hits of one search, page by page. After a fault it goes on behind the last hit that it delivered. */
public final class SearchPager {
    private static final Pattern NO_VECTOR_OPTION = Pattern.compile("exclude_vectors");

    /** Carries what the sink threw past the retries, which would take a transient fault of the sink for their own. */
    private static final class SinkFailure extends RuntimeException {
        private final RuntimeException thrown;

        SinkFailure(RuntimeException thrown) {
            this.thrown = thrown;
        }
    }

    private final Indices indices;
    private final Cluster cluster;
    private final SearchTarget target;
    private final PageSize size;
    private final Fetch fetch;
    private final HitScanner scanner;
    private final Map<String, Object> body;
    private @Nullable Value after;

    /** @param search the query, a sort that no two hits tie in, and any slice */
    public SearchPager(Indices indices, Fetch fetch, SearchTarget target, Map<String, Object> search, PageSize size) {
        this.indices = indices;
        this.cluster = indices.cluster();
        this.target = target;
        this.size = size;
        this.fetch = fetch;
        this.scanner = new HitScanner(fetch);
        this.body = new HashMap<>(search);
        body.put("track_total_hits", false);
        body.putAll(fetch.options());
    }

    /** Goes on while there are hits and the sink returns true. */
    public void read(Predicate<Hit> sink) {
        try {
            boolean more = true;
            while (more) {
                more = cluster.call(() -> attempt(sink));
            }
        } catch (SinkFailure failure) {
            throw failure.thrown;
        }
    }

    private boolean attempt(Predicate<Hit> sink) {
        int asked = size.hits();
        try (Page page = new Page(cluster.connection().send(call()), fetch, scanner)) {
            JsonNode head = page.head();
            indices.requireComplete(head);
            target.answered(head);
            int received = 0;
            for (Hit hit = page.next(); hit != null; hit = page.next()) {
                if (!deliver(hit, sink)) {
                    return false;
                }
                after = hit.sort();
                received++;
            }
            size.succeeded(page.position());
            return received == asked;
        } catch (IOException e) {
            throw cluster.unreadable(e);
        } catch (Rejection rejection) {
            adaptOrThrow(rejection, asked);
            return true;
        }
    }

    private Call call() {
        body.putAll(target.options());
        body.put("size", size.hits());
        if (after != null) {
            body.put("search_after", new RawValue(JsonValues.json(after)));
        }
        return Call.of("POST", target.path(), Json.write(body))
                .holding(size.byteLimit(), !cluster.connection().isLocal());
    }

    /** Limits and options are learnt from refusals, as not every role may read settings or the server's version. */
    private void adaptOrThrow(Rejection rejection, int asked) {
        target.rejected(rejection);
        if (rejection.resultWindow() < asked) {
            size.limitTo(rejection.resultWindow());
        } else if (rejection.has(Rejection.TOO_LARGE)) {
            if (asked == 1) {
                throw Page.beyondLimits(indices.names());
            }
            size.failed();
        } else if (rejection.find(NO_VECTOR_OPTION).isPresent() && body.get("_source") instanceof Map) {
            body.put("_source", true);
        } else {
            if (rejection.has("circuit_breaking_exception")) {
                size.failed();
            }
            throw rejection;
        }
    }

    private static boolean deliver(Hit hit, Predicate<Hit> sink) {
        if (Thread.currentThread().isInterrupted()) {
            throw TidemarkException.stopped();
        }
        try {
            return sink.test(hit);
        } catch (RuntimeException thrown) {
            throw new SinkFailure(thrown);
        }
    }
}
