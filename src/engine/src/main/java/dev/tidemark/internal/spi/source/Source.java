package dev.tidemark.internal.spi.source;

import dev.tidemark.api.CheckReport;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A set of documents: a collection, an index or files, narrowed by the export's filter. Constructing one makes no call.
 * {@link #read} is called from several threads at once. Every failure is a {@link TidemarkException}, thrown after
 * transient faults were retried, and an interrupt ends any call promptly. Nothing here changes the source.
 */
public interface Source extends AutoCloseable {
    /**
     * @param ownIds documents have an identity without {@code key} fields
     * @param ownVersions {@link Document#version()} is set, so a comparison need not read whole documents
     * @param multiValued any field may hold one value or several, so that one is as good as an array of one
     */
    record Traits(boolean ownIds, boolean ownVersions, boolean multiValued) {}

    /** Documents with a cursor position from {@code from}, inclusive, to {@code until}, exclusive. */
    record Bucket(long from, long until, long documents) {}

    Traits traits();

    /**
     * The types that the source's own schema gives to leaf fields which its documents can hold. Where it has no schema,
     * or its parts disagree, the values decide.
     */
    default Map<FieldPath, ColumnType> declaredTypes() {
        return Map.of();
    }

    /**
     * How the field is stored, or empty if no document has a usable value in it.
     *
     * @param stated the kind that the export or its state names; returned unless the source knows that it cannot work
     */
    Optional<CursorKind> cursorKind(FieldPath field, @Nullable CursorKind stated);

    /**
     * The greatest position that is not above {@code atMost}. A somewhat smaller one is safe; one that no document has
     * reached is not, as it becomes the watermark.
     */
    OptionalLong greatest(Cursor cursor, long atMost);

    /** Counts the scan and samples it. The same documents give the same sample, so that a preview matches its run. */
    Survey survey(Scan scan, int sampleSize, Instant now);

    /**
     * Cuts the scan into about {@code count} batches of similar size, at least one. Together they cover all of it,
     * documents written after this call included: the outer edges are open.
     */
    List<Batch> split(Scan scan, Survey survey, int count);

    /** All documents by cursor position, counted between the ruler's edges. Positions after {@code atMost} may be left out. */
    List<Bucket> timeline(Cursor cursor, long atMost, Ruler ruler);

    /**
     * Begins reading.
     *
     * @param earlier the snapshot of an interrupted run, to go on with if it is still alive
     * @param now the warehouse's clock, taken just before this call
     */
    default Snapshot open(@Nullable Snapshot earlier, Instant now) {
        return new Snapshot("", now);
    }

    /**
     * Streams a batch to the sink on the calling thread, holding only a page of bounded size. Needs nothing but its
     * arguments, so another process can do it. Transient faults are retried here, with no gap and no repeat. What the sink
     * throws passes through unchanged.
     *
     * @throws SnapshotLostException when the batch has to be read again under a new snapshot
     */
    void read(Scan scan, Batch batch, Snapshot snapshot, Consumer<Document> sink);

    /** Frees what the snapshot holds on the server. Never fails. */
    default void release(Snapshot snapshot) {}

    /** Those of these {@linkplain Document#key keys} that the source has now. Empty where only a scan can tell. */
    default Optional<Set<String>> existing(Set<String> keys) {
        return Optional.empty();
    }

    default Tracker tracker() {
        return new CursorTracker();
    }

    /** Empty where the source cannot tell of changes as they happen. */
    default Optional<ChangeFeed> changes() {
        return Optional.empty();
    }

    /** A sentence about the service's own rule for deleting old documents, such as a TTL policy, if there is one. */
    default Optional<String> expiry() {
        return Optional.empty();
    }

    /** Tries what a run would do, cheaply, and reports each problem instead of throwing. */
    List<CheckReport.Finding> check(@Nullable FieldPath cursorField);

    /** The document reads that the service has billed to this object so far; zero where reading is free. */
    default long billedReads() {
        return 0;
    }

    /** The reads that the service would bill for reading a scan of this many documents. */
    default long readsFor(Scan scan, long documents) {
        return 0;
    }

    @Override
    void close();
}
