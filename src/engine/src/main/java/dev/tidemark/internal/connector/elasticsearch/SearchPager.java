package dev.tidemark.internal.connector.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.support.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the hits of one search, page by page. After a fault it goes on behind the last hit that it delivered. */
final class SearchPager {
    private static final Pattern NO_VECTOR_OPTION = Pattern.compile("exclude_vectors");

    /** Where the search goes. */
    interface View {
        String path();

        /** What every request has to say about the view. */
        Map<String, Object> options();

        default void answered(JsonNode head) {}

        /** May throw something more telling. */
        default void rejected(Rejection rejection) {}
    }

    /** Carries what the sink threw past the retries, which would take a transient fault of the sink for their own. */
    private static final class SinkFailure extends RuntimeException {
        private final RuntimeException thrown;

        SinkFailure(RuntimeException thrown) {
            this.thrown = thrown;
        }
    }

    private final Indices indices;
    private final Cluster cluster;
    private final View view;
    private final PageSize size;
    private final Map<String, Mapping> mappings;
    private final Map<String, Object> body;
    private final List<String> stored;
    private @Nullable Value after;

    /** @param search the query, a sort that no two hits tie in, and any slice */
    SearchPager(Indices indices, Mappings mappings, View view, Map<String, Object> search, PageSize size) {
        this.indices = indices;
        this.cluster = indices.cluster();
        this.view = view;
        this.size = size;
        this.mappings = new HashMap<>(mappings.byIndex());
        this.body = new HashMap<>(search);
        body.put("track_total_hits", false);
        if (!mappings.askedDates().isEmpty()) {
            body.put("fields", ServerDates.request(mappings.askedDates()));
        }
        this.stored = indices.extras().storedIn(mappings);
        if (!stored.isEmpty()) {
            body.put("stored_fields", stored);
            body.put("_source", true);
        }
        if (mappings.haveVectors()) {
            body.put("_source", Map.of("exclude_vectors", false));
        }
    }

    /** Goes on while there are hits and the sink returns true. */
    void read(Predicate<Hit> sink) {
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
        try (Page page = new Page(cluster.connection().send(call()), this::mapping, indices.extras(), stored)) {
            JsonNode head = page.head();
            indices.requireComplete(head);
            view.answered(head);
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
        body.putAll(view.options());
        body.put("size", size.hits());
        if (after != null) {
            body.put("search_after", new RawValue(JsonValues.json(after)));
        }
        return Call.of("POST", view.path(), Json.write(body))
                .holding(size.byteLimit(), !cluster.connection().isLocal());
    }

    /** Limits and options are learnt from refusals, as not every role may read settings or the server's version. */
    private void adaptOrThrow(Rejection rejection, int asked) {
        view.rejected(rejection);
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

    /** An index is new to the mappings if it was just made, or if an alias has moved on since the view was opened. */
    private Mapping mapping(String index) {
        Mapping known = mappings.get(index);
        if (known == null) {
            known = MappingLoader.load(new Indices(cluster, index))
                    .byIndex()
                    .values()
                    .iterator()
                    .next();
            mappings.put(index, known);
        }
        return known;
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
