package dev.tidemark.testkit.google.table;

import static java.util.function.Predicate.not;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Controls;
import dev.tidemark.testkit.google.http.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What holds for a table after rows were streamed into it. Each wait is the longest usual one that Google states. */
public final class Streaming {
    private static final Duration BUFFERED = Duration.ofMinutes(90);
    private static final Duration IN_USE = Duration.ofHours(5);

    private record Inserts(Instant time, List<Segment> segments) {}

    private final Map<Table.Birth, Inserts> latest = new ConcurrentHashMap<>();
    private final Controls controls;

    Streaming(Controls controls) {
        this.controls = controls;
    }

    /** Takes all the table's rows as streamed just now. */
    public void mark(Table table) {
        latest.put(table.birth(), new Inserts(controls.now(), table.segments()));
    }

    /** The {@code streamingBuffer} of the table's resource. */
    public Optional<ObjectNode> buffer(Table table) {
        return within(BUFFERED, table)
                .map(inserts -> Json.object()
                        .put(
                                "estimatedRows",
                                Long.toString(table.rows() - stored(table).rows()))
                        .put("oldestEntryTime", Long.toString(inserts.time().toEpochMilli())));
    }

    /** The table without its buffer, which is all that a listing of rows, a copy and the table's size know of. */
    public Table stored(Table table) {
        return within(BUFFERED, table)
                .map(inserts -> table.withSegments(
                        table.segments().stream()
                                .filter(not(inserts.segments()::contains))
                                .toList(),
                        table.rewrites()))
                .orElse(table);
    }

    /** Stricter than BigQuery, which lets a statement change the older rows. */
    public void checkRewrite(Table table) {
        if (within(BUFFERED, table).isPresent()) {
            throw ApiError.invalidQuery("UPDATE or DELETE statement over table " + table.name()
                    + " would affect rows in the streaming buffer, which is not supported");
        }
    }

    /** This outlasts the buffer, so nothing in the table's resource foretells it. */
    public void checkAlteration(Table table, String verb) {
        if (within(IN_USE, table).isPresent()) {
            throw ApiError.invalidQuery("Cannot " + verb + " " + table.name() + " because it has streaming data.");
        }
    }

    void clear() {
        latest.clear();
    }

    private Optional<Inserts> within(Duration time, Table table) {
        return Optional.ofNullable(latest.get(table.birth()))
                .filter(inserts -> controls.now().isBefore(inserts.time().plus(time)));
    }
}
