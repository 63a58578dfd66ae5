package dev.tidemark.testkit.google.table;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Controls;
import dev.tidemark.testkit.google.http.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * What holds for a table after rows were streamed into it, by {@code insertAll} or through the Storage Write API. Each
 * wait is the longest usual one that Google states.
 */
public final class Streaming {
    private static final Duration RECENT = Duration.ofMinutes(30);
    private static final Duration BUFFERED = Duration.ofMinutes(90);
    private static final Duration IN_USE = Duration.ofHours(5);

    private record Inserts(Instant time, List<Segment> segments) {}

    private final Map<Table.Birth, Inserts> inserted = new ConcurrentHashMap<>();
    private final Map<Table.Birth, Instant> appended = new ConcurrentHashMap<>();
    private final Map<Table.Birth, Instant> firstAppended = new ConcurrentHashMap<>();
    private final Controls controls;

    Streaming(Controls controls) {
        this.controls = controls;
    }

    /** Takes all the table's rows as streamed just now by {@code insertAll}. */
    public void mark(Table table) {
        inserted.put(table.birth(), new Inserts(controls.now(), table.segments()));
    }

    void noteAppend(Table table) {
        firstAppended.putIfAbsent(table.birth(), controls.now());
        appended.put(table.birth(), controls.now());
    }

    /** The {@code streamingBuffer} of the table's resource. It tells of the Write API's rows late, as its absence proves nothing. */
    public Optional<ObjectNode> buffer(Table table) {
        Table stored = stored(table);
        boolean noticed = !isWithin(controls.schemaDelay(), firstAppended.get(table.birth()));
        return Stream.concat(
                        inserts(BUFFERED, table).map(Inserts::time).stream(),
                        noticed ? bufferedTimes(table) : Stream.empty())
                .min(Comparator.naturalOrder())
                .map(oldest -> Json.object()
                        .put("estimatedRows", Long.toString(table.rows() - stored.rows()))
                        .put("estimatedBytes", Long.toString(table.bytes() - stored.bytes()))
                        .put("oldestEntryTime", Long.toString(oldest.toEpochMilli())));
    }

    /** The table without its buffer, which is all that a listing of rows, a copy and the table's size know of. */
    public Table stored(Table table) {
        List<Segment> marked = inserts(BUFFERED, table).map(Inserts::segments).orElse(List.of());
        return table.withSegments(
                table.segments().stream()
                        .filter(segment -> !marked.contains(segment)
                                && bufferedSince(segment).isEmpty())
                        .toList(),
                table.rewrites());
    }

    /** When the newest row came that the Write API still has in the table's buffer. */
    public Optional<Instant> newestBuffered(Table table) {
        return bufferedTimes(table).max(Comparator.naturalOrder());
    }

    /** A DuckDB condition on a row's number in {@link Table#select}: whether the Write API has it in the buffer. */
    public String isBuffered(Table table, String place) {
        return within(BUFFERED, table, place);
    }

    /** The same for a row that is too fresh for a transaction to change. */
    public String isRecent(Table table, String place) {
        return within(RECENT, table, place);
    }

    /** After {@code insertAll}. It is stricter than BigQuery, which lets a statement change the older rows. */
    public void checkRewrite(Table table) {
        if (inserts(BUFFERED, table).isPresent()) {
            throw affectsBuffer(table);
        }
    }

    public void checkTruncation(Table table) {
        checkRewrite(table);
        if (table.segments().stream().anyMatch(segment -> isWithin(RECENT, segment.streamed()))) {
            throw affectsBuffer(table);
        }
    }

    public static ApiError affectsBuffer(Table table) {
        return ApiError.invalidQuery("UPDATE or DELETE statement over table " + table.name()
                + " would affect rows in the streaming buffer, which is not supported");
    }

    /** This outlasts the buffer, so nothing in the table's resource foretells it. */
    public void checkAlteration(Table table, String verb) {
        if (inserts(IN_USE, table).isPresent() || isWithin(IN_USE, appended.get(table.birth()))) {
            throw ApiError.invalidQuery("Cannot " + verb + " " + table.name() + " because it has streaming data.");
        }
    }

    Optional<Instant> bufferedSince(Segment segment) {
        return Optional.ofNullable(segment.streamed()).filter(time -> isWithin(BUFFERED, time));
    }

    void clear() {
        inserted.clear();
        appended.clear();
        firstAppended.clear();
    }

    private Stream<Instant> bufferedTimes(Table table) {
        return table.segments().stream().flatMap(segment -> bufferedSince(segment).stream());
    }

    private String within(Duration age, Table table, String place) {
        StringJoiner ranges = new StringJoiner(" OR ", "(", ")").add("false");
        long before = 0;
        for (Segment segment : table.segments()) {
            long last = before + (segment.id() == null ? 0 : segment.rows());
            if (isWithin(age, segment.streamed())) {
                ranges.add(place + " BETWEEN " + (before + 1) + " AND " + last);
            }
            before = last;
        }
        return ranges.toString();
    }

    private Optional<Inserts> inserts(Duration age, Table table) {
        return Optional.ofNullable(inserted.get(table.birth())).filter(inserts -> isWithin(age, inserts.time()));
    }

    private boolean isWithin(Duration age, Instant time) {
        return time != null && controls.now().isBefore(time.plus(age));
    }
}
