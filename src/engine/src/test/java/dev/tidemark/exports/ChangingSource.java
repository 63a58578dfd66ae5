package dev.tidemark.exports;

import dev.tidemark.api.CheckReport;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Ruler;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A source in memory with its own clock. It acts as Firestore does, or as Elasticsearch does. */
final class ChangingSource implements Source {
    enum Life {
        LIVE,
        MARKED,
        REMOVED
    }

    /** @param revision greater for each later write to any document */
    record Entry(long revision, Instant cursor, Life life) {}

    private final boolean snapshots;
    private final Map<String, Entry> entries = new TreeMap<>();
    private final Map<String, Map<String, Entry>> views = new HashMap<>();
    private Instant clock = Instant.parse("2026-01-01T00:00:00Z");
    private long revisions;

    /** @param snapshots with snapshots and no versions; otherwise each read sees the present */
    ChangingSource(boolean snapshots) {
        this.snapshots = snapshots;
    }

    synchronized Instant advance(Duration step) {
        clock = clock.plus(step);
        return clock;
    }

    Instant now() {
        return advance(Duration.ofMillis(1));
    }

    synchronized void write(String id, Instant cursor, Life life) {
        entries.put(id, new Entry(++revisions, cursor, life));
    }

    /** Gives a document content that it may have had before. */
    synchronized void restore(String id, Entry entry) {
        entries.put(id, entry);
    }

    synchronized Map<String, Entry> entries() {
        return new TreeMap<>(entries);
    }

    synchronized void loseSnapshots() {
        views.clear();
    }

    @Override
    public Traits traits() {
        return new Traits(true, !snapshots, false);
    }

    @Override
    public Optional<CursorKind> cursorKind(FieldPath field, CursorKind stated) {
        return Optional.of(CursorKind.TIMESTAMP);
    }

    @Override
    public OptionalLong greatest(Cursor cursor, long atMost) {
        return select(entries(), null, null, now()).stream()
                .mapToLong(document -> cursor.positionIn(document.fields()))
                .filter(position -> position <= atMost)
                .max();
    }

    @Override
    public Survey survey(Scan scan, int sampleSize, Instant now) {
        List<Document> all = select(entries(), scan.from(), null, now);
        return new Survey(all.size(), 0, all, List.of());
    }

    /** By cursor, so that an edit can move a document between batches, unless the scan forbids that. */
    @Override
    public List<Batch> split(Scan scan, Survey survey, int count) {
        if (scan.cursor() == null || scan.provesAbsence() || count == 1) {
            return IntStream.range(0, count)
                    .mapToObj(slot -> new Batch(
                            "slice",
                            1,
                            scan.from(),
                            null,
                            snapshots ? "slices" : null,
                            Map.of("slot", "" + slot, "of", "" + count)))
                    .toList();
        }
        Long middle = survey.sample().stream()
                .map(document -> scan.cursor().positionIn(document.fields()))
                .sorted()
                .toList()
                .get(survey.sample().size() / 2);
        return List.of(
                new Batch("early", 1, scan.from(), middle, null, Map.of()),
                new Batch("late", 1, middle, null, null, Map.of()));
    }

    @Override
    public synchronized Snapshot open(Snapshot earlier, Instant now) {
        if (earlier != null && views.containsKey(earlier.id())) {
            return earlier;
        } else if (snapshots) {
            views.put(now.toString(), entries());
        }
        return new Snapshot(snapshots ? now.toString() : "", now);
    }

    @Override
    public void read(Scan scan, Batch batch, Snapshot snapshot, Consumer<Document> sink) {
        int slot = Integer.parseInt(batch.part().getOrDefault("slot", "0"));
        int of = Integer.parseInt(batch.part().getOrDefault("of", "1"));
        select(view(snapshot), batch.from(), batch.until(), snapshots ? snapshot.openedAt() : now()).stream()
                .filter(document -> Math.floorMod(document.id().hashCode(), of) == slot)
                .forEach(sink);
    }

    @Override
    public List<Bucket> timeline(Cursor cursor, long atMost, Ruler ruler) {
        return List.of();
    }

    @Override
    public List<CheckReport.Finding> check(FieldPath cursorField) {
        return List.of();
    }

    @Override
    public void close() {}

    private synchronized Map<String, Entry> view(Snapshot snapshot) {
        if (snapshots && !views.containsKey(snapshot.id())) {
            throw new SnapshotLostException("The snapshot has expired");
        }
        return snapshots ? views.get(snapshot.id()) : entries();
    }

    private List<Document> select(Map<String, Entry> view, Long from, Long until, Instant readAt) {
        List<Document> documents = new ArrayList<>();
        view.forEach((id, entry) -> {
            long position = Times.micros(entry.cursor);
            if (entry.life != Life.REMOVED
                    && (from == null || position >= from)
                    && (until == null || position < until)) {
                Value.Struct fields = new Value.Struct(Map.of(
                        "revision",
                        new Value.Int(entry.revision),
                        "changed",
                        new Value.Time(entry.cursor),
                        "life",
                        new Value.Text(entry.life.name())));
                documents.add(new Document(id, id, snapshots ? null : entry.revision, readAt, fields));
            }
        });
        return documents;
    }
}
