package dev.tidemark.internal.connector.elasticsearch;

import dev.tidemark.api.CheckReport;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Snapshot;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.source.Survey;
import dev.tidemark.internal.support.Retries;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The documents of indices, aliases, patterns and data streams, on Elasticsearch 7.17 or later. */
public final class ElasticsearchSource implements Source {
    private final SearchSettings settings;
    private final Indices indices;
    private final SearchCursors cursors;

    /** By the id of the snapshot, which the server may since have replaced with a newer one. */
    private final Map<String, PointInTime> views = new ConcurrentHashMap<>();

    public ElasticsearchSource(SearchSettings settings, Secrets secrets, Retries retries) {
        this(settings, ExtraFields.NONE, secrets, retries);
    }

    public ElasticsearchSource(SearchSettings settings, Export export, Secrets secrets, Retries retries) {
        this(settings, ExtraFields.of(export), secrets, retries);
    }

    private ElasticsearchSource(SearchSettings settings, ExtraFields extras, Secrets secrets, Retries retries) {
        this.settings = settings;
        this.indices = new Indices(
                new Cluster(settings.server(), secrets, retries),
                settings.index(),
                settings.query() == null ? SearchQuery.ALL : new SearchQuery(settings.query()),
                extras);
        this.cursors = new SearchCursors(indices);
    }

    @Override
    public Traits traits() {
        return new Traits(true, false, true);
    }

    @Override
    public Map<FieldPath, ColumnType> declaredTypes() {
        return MappingLoader.load(indices).declaredTypes();
    }

    @Override
    public Optional<CursorKind> cursorKind(FieldPath field, @Nullable CursorKind stated) {
        return cursors.kind(field, stated);
    }

    @Override
    public OptionalLong greatest(Cursor cursor, long atMost) {
        return cursors.greatest(cursors.field(cursor), atMost);
    }

    @Override
    public Survey survey(Scan scan, int sampleSize, Instant now) {
        CursorField field = cursorField(scan);
        SearchQuery selection = SearchBatches.selection(scan, field);
        long documents = indices.count(selection);
        boolean full = scan.from() == null;
        List<Warning> warnings = new ArrayList<>(field == null ? List.of() : field.warnings());
        List<Document> sample = List.of();
        if (full || documents > 0) {
            Mappings mappings = MappingLoader.load(indices);
            mappings.requireSource(indices.extras());
            warnings.addAll(mappings.warnings());
            warnings.addAll(full ? ClusterChecks.skipped(indices, mappings) : List.of());
            sample = SearchSample.take(indices, mappings, selection, (int) Math.min(sampleSize, documents), now);
        }
        long untracked = full && field != null ? indices.count(SearchQuery.ALL.andNot(field.tracked())) : 0;
        return new Survey(
                documents,
                untracked,
                sample,
                warnings.stream().map(Warning::text).toList());
    }

    @Override
    public List<Batch> split(Scan scan, Survey survey, int count) {
        return SearchBatches.cut(indices, scan, cursorField(scan), survey, count);
    }

    @Override
    public List<Bucket> timeline(Cursor cursor, long atMost, int buckets) {
        return cursors.timeline(cursors.field(cursor), atMost, buckets);
    }

    @Override
    public Snapshot open(@Nullable Snapshot earlier, Instant now) {
        if (earlier != null && view(earlier).isAlive()) {
            return earlier;
        } else if (earlier != null) {
            release(earlier);
        }
        return new Snapshot(PointInTime.open(indices), now);
    }

    @Override
    public void read(Scan scan, Batch batch, Snapshot snapshot, Consumer<Document> sink) {
        Part part = Part.of(batch);
        PointInTime view = view(snapshot);
        new SearchPager(indices, view.mappings(), view, part.search(indices.filter()), new PageSize(part.largest()))
                .read(hit -> {
                    sink.accept(hit.document(snapshot.openedAt()));
                    return true;
                });
    }

    @Override
    public void release(Snapshot snapshot) {
        view(snapshot).close();
        views.remove(snapshot.id());
    }

    @Override
    public List<CheckReport.Finding> check(@Nullable FieldPath cursorField) {
        return new ClusterChecks(settings.server(), indices).run(cursorField);
    }

    @Override
    public void close() {
        indices.cluster().close();
    }

    private PointInTime view(Snapshot snapshot) {
        return views.computeIfAbsent(snapshot.id(), id -> new PointInTime(indices, id));
    }

    private @Nullable CursorField cursorField(Scan scan) {
        return scan.cursor() == null ? null : cursors.field(scan.cursor());
    }
}
