package dev.tidemark.internal.connector.firestore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Grid;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.Reconciliation;
import dev.tidemark.internal.support.Events;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** A table that holds each document's version and cursor, and keeps to the limits that {@link TableView} states. */
final class MemoryTable implements Reconciliation {
    record Row(String id, long version, Long cursor) {}

    private static final Comparator<String> BY_SEGMENT = Comparator.comparing(name -> name.replace('/', '\0'));

    final Map<String, Row> rows = new TreeMap<>();
    final Set<String> staged = new HashSet<>();
    Naming naming = Naming.KEY;
    Cursor cursor;
    Long origin;
    Position remembered = Position.NONE;
    Events events = Events.unheard();
    int queries;
    private int completed;

    void begin() {
        staged.clear();
        queries = 0;
        completed = 0;
        remembered = Position.NONE;
        events = Events.unheard();
    }

    void put(Document document) {
        staged.add(document.key());
        rows.put(
                document.key(),
                new Row(
                        document.id(),
                        document.version(),
                        cursor == null ? null : cursor.positionIn(document.fields())));
    }

    @Override
    public Naming naming() {
        return naming;
    }

    @Override
    public boolean hasRows() {
        return !rows.isEmpty();
    }

    @Override
    public boolean hasField(FieldPath field) {
        return true;
    }

    @Override
    public OptionalLong changesSincePosition() {
        return OptionalLong.of(staged.size());
    }

    @Override
    public List<Long> count(List<Extent> extents) {
        return places(extents).stream().map(places -> (long) places.size()).toList();
    }

    @Override
    public List<List<String>> marks(List<Extent> extents, long step) {
        List<List<String>> marks = places(extents).stream()
                .map(places -> LongStream.iterate(step, i -> i < places.size(), i -> i + step)
                        .mapToObj(i -> places.get((int) i))
                        .toList())
                .toList();
        assertThat(marks.stream().mapToInt(List::size).sum()).isLessThan(100_000);
        return marks;
    }

    @Override
    public void stage(List<Reading> readings) {
        readings.forEach(reading -> reading.read(this::put));
    }

    @Override
    public void complete(List<Extent> extents) {
        completed += extents.size();
        assertThat(completed).isLessThanOrEqualTo(MOST_EXTENTS);
        rows.entrySet()
                .removeIf(row ->
                        !staged.contains(row.getKey()) && extents.stream().anyMatch(extent -> holds(extent, row)));
    }

    @Override
    public void remember(Position parts) {
        remembered = remembered.with(parts);
    }

    @Override
    public Events events() {
        return events;
    }

    @Override
    public List<Long> count(Grid grid, List<Extent> among) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Map<String, Long> recount(Map<String, Long> remembered) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<String> wouldEnd(Extent extent, int limit) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Map<String, Long> countBySegment() {
        throw new UnsupportedOperationException();
    }

    @Override
    public long knows(List<Document> documents) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void list(List<Reading> readings) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<String> unknown(int limit) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void supersede(Extent copies, Extent originals) {
        throw new UnsupportedOperationException();
    }

    private List<List<String>> places(List<Extent> extents) {
        queries++;
        assertThat(extents.size()).isBetween(1, MOST_EXTENTS);
        boolean byCursor = extents.get(0) instanceof Extent.Cursors;
        List<Map.Entry<String, Row>> sorted = rows.entrySet().stream()
                .filter(row -> holds(byCursor ? new Extent.Cursors(Long.MIN_VALUE, Long.MAX_VALUE) : Extent.ALL, row))
                .sorted(
                        byCursor
                                ? Comparator.comparing(row -> row.getValue().cursor())
                                : Comparator.comparing(this::name, BY_SEGMENT))
                .toList();
        List<List<String>> places = new ArrayList<>();
        int next = 0;
        for (Extent extent : extents) {
            List<String> inside = new ArrayList<>();
            for (; next < sorted.size() && isBeforeTheEnd(extent, sorted.get(next)); next++) {
                if (holds(extent, sorted.get(next))) {
                    inside.add(byCursor ? sorted.get(next).getValue().cursor().toString() : name(sorted.get(next)));
                }
            }
            places.add(inside);
        }
        return places;
    }

    private boolean holds(Extent extent, Map.Entry<String, Row> row) {
        Long position = row.getValue().cursor();
        if (origin != null && (position == null || position < origin)) {
            return false;
        } else if (extent instanceof Extent.Names names) {
            assertThat(naming != Naming.NONE || extent.equals(Extent.ALL))
                    .as("names are masked")
                    .isTrue();
            return (names.from() == null || BY_SEGMENT.compare(names.from(), name(row)) <= 0)
                    && isBeforeTheEnd(extent, row);
        }
        return position != null && position >= ((Extent.Cursors) extent).from() && isBeforeTheEnd(extent, row);
    }

    private boolean isBeforeTheEnd(Extent extent, Map.Entry<String, Row> row) {
        return extent instanceof Extent.Names names
                ? names.until() == null || BY_SEGMENT.compare(name(row), names.until()) < 0
                : row.getValue().cursor() < ((Extent.Cursors) extent).until();
    }

    private String name(Map.Entry<String, Row> row) {
        return naming == Naming.ID ? row.getValue().id() : row.getKey();
    }
}
