package dev.tidemark.internal.table.state;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.warehouse.Rows;
import dev.tidemark.internal.support.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns the row of {@code _tidemark_T} into a {@link State}. This is the one place that knows earlier formats of it. */
final class StateRow {
    private final Map<String, Object> cells = new HashMap<>();

    /** @throws IllegalArgumentException here and below, if the row is not one that Tidemark wrote */
    StateRow(Rows rows) {
        checkArgument(rows.values().size() == 1);
        for (int i = 0; i < rows.columns().size(); i++) {
            Object cell = rows.values().get(0).get(i);
            if (cell != null) {
                cells.put(rows.columns().get(i), cell);
            }
        }
    }

    long format() {
        return required("format_version", Long.class);
    }

    Optional<Instant> publishedAt() {
        return cell("published_at", Instant.class);
    }

    /** @param description the table's, which may hold a {@link Note} */
    State state(String description) {
        String runId = required("run_id", String.class);
        if (runId.isEmpty()) {
            return State.NONE;
        }
        String mark = required("watermark", String.class);
        Long watermark =
                mark.isEmpty() ? null : Times.parse(mark).map(Times::micros).orElseGet(() -> Long.valueOf(mark));
        ObjectNode summary = Json.read(required("last_run", String.class), ObjectNode.class);
        // Told by the summary, since a run of that format may publish after a newer follower has raised the version.
        boolean formatOne = !summary.has("coverage");
        if (formatOne) {
            summary.putPOJO("coverage", new Coverage(null, Coverage.Provenance.RELEASED));
        }
        State.LastRun last = Json.read(Json.write(summary), State.LastRun.class);
        Position position =
                formatOne ? Position.NONE : PackedJson.read(required("source_position", String.class), Position.class);
        Checkpoint published = new Checkpoint(watermark, position, last.totals(), last.verdict(), null);
        State.Receipt own = new State.Receipt(runId, required("published", Long.class), required("extra", Long.class));
        return new State(
                runId,
                published,
                Note.read(description, runId, published),
                // Format 1 kept no record of it, so it may be any cursor so far.
                formatOne ? watermark : cell("rewound", Long.class).orElse(null),
                Fingerprint.read(required("export", String.class)),
                PackedJson.read(required("column_map", String.class), Schema.class),
                new State.LastRun(
                        last.export(),
                        last.staged(),
                        last.readUntil(),
                        Stream.concat(Stream.of(own), last.receipts().stream()).toList(),
                        last.tombstones(),
                        last.coverage(),
                        last.totals(),
                        last.verdict()),
                cell("follower", String.class).map(this::following).orElse(null),
                cell("migration", String.class)
                        .map(json -> Json.read(json, Journal.class))
                        .orElse(null));
    }

    private State.Following following(String follower) {
        String flush = cell("flush_id", String.class).orElse("");
        FeedPosition position = cell("followed_until", Instant.class)
                .map(time -> cell("feed_position", String.class)
                        .map(token -> new FeedPosition(time, token))
                        .orElse(FeedPosition.at(time)))
                .orElse(null);
        return new State.Following(
                follower,
                position,
                new State.Receipt(flush, cell("flushed", Long.class).orElse(0L), 0),
                cell("flush_read_at", Instant.class).orElse(Instant.EPOCH),
                new Tails(
                        cell("tails_id", String.class).orElse(""),
                        cell("tails", String.class)
                                .map(json -> List.of(Json.read(json, Tail[].class)))
                                .orElse(List.of())),
                // Format 1 had no such column, and every later claim fills it.
                cell("old_flush", Boolean.class).orElse(true));
    }

    private <T> T required(String column, Class<T> type) {
        return cell(column, type).orElseThrow(() -> new IllegalArgumentException(column));
    }

    private <T> Optional<T> cell(String column, Class<T> type) {
        return Optional.ofNullable(cells.get(column)).filter(type::isInstance).map(type::cast);
    }
}
