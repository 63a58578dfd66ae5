package dev.tidemark.internal.follow;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.export.plan.PlanCode;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.spi.source.ChangeFeed;
import dev.tidemark.internal.support.Json;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Streams one batch into a changelog. A row's {@code old_data} is the document as the source had it before the batch, which
 * goes through the same masks and transform as {@code data}. So the table is never read.
 */
final class ChangelogLines {
    /** As many documents are held at a time, each with its earlier version. */
    private static final int PART = 200;

    /** BigQuery streams only into partitions from ten years back to one year ahead. */
    private static final Duration PAST = Duration.ofDays(10 * 365 - 31);

    private static final Duration FUTURE = Duration.ofDays(365 - 31);

    private record Write(Document document, Changelog.Operation operation) {}

    private final Session session;
    private final ChangeFeed feed;
    private final OpenTail tail;
    private final ChangeSet batch;
    private final FirebaseLayout layout;
    private final Encoder encoder;

    /** By document, its last row so far. */
    private final Map<String, Map<String, Value>> previous = new HashMap<>();

    private final List<Write> part = new ArrayList<>();
    private Appender.Result result = Appender.Result.WRITTEN;
    private long streamed;

    ChangelogLines(Session session, ChangeFeed feed, OpenTail tail, ChangeSet batch) {
        this.session = session;
        this.feed = feed;
        this.tail = tail;
        this.batch = batch;
        layout = requireNonNull(session.export().firebase());
        encoder = session.conversion()
                .finalEncoder(tail.blueprint().schema(), tail.blueprint().cursor());
    }

    /** Unless it returns {@code WRITTEN}, the table has any number of the rows, and a flush has to add the others. */
    Appender.Result stream() {
        Writes.of(batch.changes(), session.export(), (document, operation) -> {
            part.add(new Write(document, operation));
            if (part.size() == PART) {
                send();
            }
        });
        send();
        return result;
    }

    long streamed() {
        return streamed;
    }

    private void send() {
        if (result == Appender.Result.WRITTEN) {
            result = recall() ? append() : Appender.Result.REFUSED;
        }
        part.clear();
    }

    /** @return false if the source no longer has the earlier versions */
    private boolean recall() {
        Set<String> seen = new HashSet<>(previous.keySet());
        Set<String> wanted = new HashSet<>();
        for (Write write : part) {
            boolean needed = write.operation == Changelog.Operation.DELETE
                    ? layout.oldData() || layout.timeColumn() != null
                    : write.operation == Changelog.Operation.UPDATE && layout.oldData();
            if (seen.add(write.document.key()) && needed) {
                wanted.add(write.document.key());
            }
        }
        Instant before = Comparators.min(
                batch.since().time(), batch.oldest().orElseThrow().minus(1, ChronoUnit.MICROS));
        List<Write> earlier = new ArrayList<>();
        if (!wanted.isEmpty()
                && !feed.recall(
                        wanted, before, document -> earlier.add(new Write(document, Changelog.Operation.UPDATE)))) {
            return false;
        }
        shape(
                earlier,
                (write, row) -> previous.put(write.document.key(), row.fields().fields()));
        return true;
    }

    private Appender.Result append() {
        List<Row> rows = new ArrayList<>();
        shape(part, (write, row) -> rows.add(withPrevious(write, row)));
        if (!rows.stream().allMatch(this::isStreamable)) {
            session.events()
                    .warn(
                            PlanCode.COSTLY_FLUSHES.warning(
                                    "BigQuery streams no row whose partition is over ten years back or a year ahead. Changes with such a time are published by a flush, which is billed for reading the table."));
            return Appender.Result.REFUSED;
        }
        long before = tail.changelog().rows();
        Appender.Result appended =
                tail.changelog().append(rows.stream().map(this::line).toList());
        streamed += tail.changelog().rows() - before;
        return appended;
    }

    private void shape(List<Write> writes, BiConsumer<Write, Row> sink) {
        Iterator<Write> next = writes.iterator();
        RowShaper shaper = new RowShaper(session.conversion(), tail.blueprint(), row -> sink.accept(next.next(), row));
        writes.forEach(write -> shaper.add(write.document, write.operation));
        shaper.finish();
    }

    /** A delete stays in its document's partition, where queries on that column look for it. */
    private Row withPrevious(Write write, Row row) {
        Map<String, Value> before = Objects.requireNonNullElse(
                previous.put(write.document.key(), row.fields().fields()), Map.of());
        Map<String, Value> cells = new LinkedHashMap<>(row.fields().fields());
        if (layout.oldData() && write.operation != Changelog.Operation.CREATE) {
            cells.put(Changelog.OLD_DATA, before.getOrDefault(Changelog.DATA, Value.NULL));
        }
        FirebaseLayout.TimeColumn time = layout.timeColumn();
        if (time != null && write.operation == Changelog.Operation.DELETE) {
            cells.put(time.name(), before.getOrDefault(time.name(), Value.NULL));
        }
        return row.with(new Value.Struct(cells));
    }

    private boolean isStreamable(Row row) {
        FirebaseLayout.TimeColumn column = layout.timeColumn();
        Instant now = batch.until().time();
        return column == null
                || requireNonNull(tail.baseline().table()).layoutColumns().stream()
                        .limit(1)
                        .noneMatch(column.name()::equalsIgnoreCase)
                || !(row.fields().fields().get(column.name()) instanceof Value.Time time)
                || (time.value().isAfter(now.minus(PAST)) && time.value().isBefore(now.plus(FUTURE)));
    }

    /** Without Tidemark's own columns, which a changelog does not have. */
    private byte[] line(Row row) {
        ObjectNode cells =
                Json.read(requireNonNull(encoder.encode(row)).toString(StandardCharsets.UTF_8), ObjectNode.class);
        return Json.write(cells.retain(row.fields().fields().keySet())).getBytes(StandardCharsets.UTF_8);
    }
}
