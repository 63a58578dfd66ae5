package dev.tidemark.internal.connector.firestore;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.Failures;
import dev.tidemark.internal.connector.firestore.client.FirestoreChannel;
import dev.tidemark.internal.connector.firestore.client.FirestoreCode;
import dev.tidemark.internal.connector.firestore.client.QueryPager;
import dev.tidemark.internal.connector.firestore.client.Reply;
import dev.tidemark.internal.connector.firestore.listening.Listener;
import dev.tidemark.internal.connector.firestore.reading.BatchRead;
import dev.tidemark.internal.connector.firestore.reading.CollectionBatches;
import dev.tidemark.internal.connector.firestore.reading.CollectionCursors;
import dev.tidemark.internal.connector.firestore.reading.CollectionSample;
import dev.tidemark.internal.connector.firestore.reading.IsoOrder;
import dev.tidemark.internal.connector.firestore.reading.Partitions;
import dev.tidemark.internal.connector.firestore.reading.Ranges;
import dev.tidemark.internal.connector.firestore.reading.RecentRange;
import dev.tidemark.internal.connector.firestore.reading.Selection;
import dev.tidemark.internal.connector.firestore.reading.Warnings;
import dev.tidemark.internal.connector.firestore.tracking.CountBudget;
import dev.tidemark.internal.connector.firestore.tracking.FirestoreTracker;
import dev.tidemark.internal.connector.firestore.tracking.ScheduledScans;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.ChangeFeed;
import dev.tidemark.internal.spi.source.Ruler;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.internal.spi.source.Tracker;
import dev.tidemark.internal.support.Retries;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A collection, a path with wildcards or a collection group.
 *
 * <p>A cursor range is read at its scan's time, which is also when the collection is counted. A whole scan can outlast the hour
 * for which Firestore keeps a time, so it reads the present, unless its batches have a {@linkplain Batch#group group}.
 */
public final class FirestoreSource implements Source {
    private static final double TOLERANCE = 0.08;

    private record Counted(BatchRead reading, Ranges ranges) {}

    private final FirestoreSettings settings;
    private final Database database;
    private final Selection selection;
    private final Ranges.Counter counter;
    private final CollectionCursors cursors;
    private volatile @Nullable Counted lastSurvey;

    public FirestoreSource(FirestoreSettings settings, Secrets secrets, Retries retries) {
        this(
                settings,
                new Database(new FirestoreChannel(settings.server(), secrets, FirestoreChannel.PATIENCE), retries),
                Ranges.LONGEST_COUNT);
    }

    FirestoreSource(FirestoreSettings settings, Database database, long longestCount) {
        this.settings = settings;
        this.database = database;
        selection = new Selection(settings);
        counter = new Ranges.Counter(database, selection.prefix(), longestCount);
        cursors = new CollectionCursors(database, selection, counter);
    }

    @Override
    public Traits traits() {
        return new Traits(true, true, false);
    }

    @Override
    public Optional<CursorKind> cursorKind(FieldPath field, @Nullable CursorKind stated) {
        return stated != null ? Optional.of(stated) : cursors.kind(field);
    }

    @Override
    public OptionalLong greatest(Cursor cursor, long atMost) {
        return cursors.greatest(cursor, atMost);
    }

    @Override
    public Survey survey(Scan scan, int sampleSize, Instant now) {
        if (readsNothing(scan)) {
            return new Survey(0, 0, List.of(), List.of());
        }
        Counted counted = count(scan);
        BatchRead reading = counted.reading();

        Ranges ranges = CollectionSample.prepare(counted.ranges(), sampleSize);
        lastSurvey = new Counted(reading, ranges);
        CollectionSample sample = CollectionSample.take(database, reading, ranges, sampleSize);
        long documents = sample.whole() ? sample.documents().size() : ranges.documents();
        List<Warning> warnings = new ArrayList<>(Warnings.of(reading, sample));
        if (documents == 0 && !reading.isByCursor()) {
            warnings.add(FirestoreCode.COLLECTION_EMPTY.warning(Warnings.empty(database, selection)));
        }
        if (settings.withoutCursor() == null) {
            ScheduledScans.warning(scan, documents, settings.pricePerRead()).ifPresent(warnings::add);
        }
        return new Survey(documents, untracked(reading, documents, sample), sample.documents(), warnings);
    }

    @Override
    public List<Batch> split(Scan scan, Survey survey, int count) {
        if (readsNothing(scan)) {
            return List.of(new Batch("no documents", 0, null, null, null, Map.of()));
        }
        Counted surveyed = lastSurvey;
        Counted counted = surveyed != null && surveyed.reading().scan().equals(scan) ? surveyed : count(scan);
        List<Ranges.Part> parts = count <= 1
                ? List.of(new Ranges.Part(null, null, survey.documents()))
                : Partitions.of(database, counted.reading(), survey.documents(), count)
                        .orElseGet(() ->
                                counted.ranges().refinedFor(count, TOLERANCE).parts(count));
        return CollectionBatches.of(counted.reading(), parts);
    }

    @Override
    public List<Bucket> timeline(Cursor cursor, long atMost, Ruler ruler) {
        return cursors.timeline(cursor, atMost, ruler);
    }

    @Override
    public Snapshot open(@Nullable Snapshot earlier, Instant now) {
        if (earlier != null && database.remembers(selection.unfiltered(), readTime(earlier))) {
            return earlier;
        }
        return new Snapshot(Long.toString(Times.micros(database.readTime(selection.unfiltered()))), now);
    }

    @Override
    public void read(Scan scan, Batch batch, Snapshot snapshot, Consumer<Document> sink) {
        if (readsNothing(scan)) {
            return;
        }
        BatchRead reading = CollectionBatches.reading(selection, scan, batch);
        CollectionQuery query = CollectionBatches.query(reading, batch);
        boolean pinned = batch.group() != null;
        Instant asOf = scan.asOf();
        Predicate<Reply> visitor = reply -> {
            Optional.ofNullable(reading.document(reply)).ifPresent(sink);
            return true;
        };
        try {
            if (asOf == null || scan.whole()) {
                database.read(pinned ? query.at(readTime(snapshot)) : query, QueryPager.Limits.ALL, visitor);
            } else {
                database.readAsOf(query, asOf, QueryPager.Limits.ALL, visitor);
            }
        } catch (TidemarkException e) {
            if (pinned && Failures.isRejection(e) && !database.remembers(selection.unfiltered(), readTime(snapshot))) {
                throw new SnapshotLostException("Firestore keeps a read time for an hour, and the scan took longer.");
            }
            throw e;
        }
    }

    @Override
    public Optional<Set<String>> existing(Set<String> keys) {
        String root = selection.root() + "/";
        List<String> names = keys.stream()
                .filter(key -> key.matches("(?:[^/]+/[^/]+/)*"
                        + (selection.isAnyCollection() ? "[^/]+" : Pattern.quote(selection.collectionId())) + "/[^/]+"))
                .map(key -> root + key)
                .filter(selection::contains)
                .toList();
        Set<String> found = new TreeSet<>();
        database.get(
                names,
                database.readTime(selection.unfiltered()),
                reply -> found.add(reply.document().getName().substring(root.length())));
        // Whether a document meets the conditions, only a query can tell.
        return selection.isFiltered() && !found.isEmpty() ? Optional.empty() : Optional.of(found);
    }

    @Override
    public Tracker tracker() {
        return tracker(new FirestoreTracker.Policy(
                settings.audit(), ScheduledScans.allowance(settings.withoutCursor()), CountBudget.PER_DAY));
    }

    Tracker tracker(FirestoreTracker.Policy policy) {
        return new FirestoreTracker(database, selection, counter, new RecentRange(selection, counter, cursors), policy);
    }

    @Override
    public Optional<ChangeFeed> changes() {
        return settings.canBeFollowed() ? Optional.of(new Listener(database, selection, counter)) : Optional.empty();
    }

    @Override
    public List<Finding> check(@Nullable FieldPath cursorField) {
        return new FirestoreChecks(database, selection, cursors).run(cursorField);
    }

    @Override
    public Optional<String> expiry() {
        if (selection.isAnyCollection()) {
            return Optional.empty();
        }
        return database.admin()
                .ttlField(selection.collectionId())
                .map(field -> "The " + selection.label()
                        + " has a TTL policy, so Firestore deletes a document once the time in " + field
                        + " has passed.");
    }

    @Override
    public long billedReads() {
        return database.billedReads();
    }

    @Override
    public long readsFor(Scan scan, long documents) {
        return Math.max(1, documents);
    }

    @Override
    public void close() {
        database.close();
    }

    /** With no cursor, only the counts and the audit can tell what has changed. */
    private static boolean readsNothing(Scan scan) {
        return scan.cursor() == null && !scan.whole();
    }

    private Counted count(Scan scan) {
        Cursor cursor = scan.cursor();
        Long from = scan.from();
        boolean margin = cursor != null
                && from != null
                && cursor.kind() == CursorKind.ISO
                && IsoOrder.needsMargin(database, selection, cursor, from);
        BatchRead reading = new BatchRead(selection, scan, margin);
        return new Counted(reading, counter.count(reading.query()));
    }

    private long untracked(BatchRead reading, long documents, CollectionSample sample) {
        Cursor cursor = reading.scan().cursor();
        if (cursor == null || reading.isByCursor()) {
            return 0;
        }
        // A count cannot tell a date from other text that starts with a digit, and no filter looks into an array.
        long sampled = sample.documents().stream()
                .map(document -> cursor.field().find(document.fields()))
                .filter(value -> value instanceof Value.Array || cursor.position(value) == null)
                .count();
        return sample.whole()
                ? sampled
                : Math.max(
                        sampled,
                        documents - counter.count(cursors.tracked(cursor)).documents());
    }

    private static Instant readTime(Snapshot snapshot) {
        return Times.ofMicros(Long.parseLong(snapshot.id()));
    }
}
