package dev.tidemark.internal.connector.elasticsearch;

import dev.tidemark.api.CheckReport;
import dev.tidemark.internal.connector.elasticsearch.client.Caveat;
import dev.tidemark.internal.connector.elasticsearch.client.Cluster;
import dev.tidemark.internal.connector.elasticsearch.client.SearchSettings;
import dev.tidemark.internal.connector.elasticsearch.mapping.ExtraFields;
import dev.tidemark.internal.connector.elasticsearch.mapping.Mappings;
import dev.tidemark.internal.connector.elasticsearch.reading.ClusterView;
import dev.tidemark.internal.connector.elasticsearch.reading.CursorField;
import dev.tidemark.internal.connector.elasticsearch.reading.Fetch;
import dev.tidemark.internal.connector.elasticsearch.reading.Indices;
import dev.tidemark.internal.connector.elasticsearch.reading.MappingLoader;
import dev.tidemark.internal.connector.elasticsearch.reading.Part;
import dev.tidemark.internal.connector.elasticsearch.reading.PartReader;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchCursors;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchSample;
import dev.tidemark.internal.connector.elasticsearch.reading.Slices;
import dev.tidemark.internal.connector.elasticsearch.tracking.Draw;
import dev.tidemark.internal.connector.elasticsearch.tracking.IndexTracker;
import dev.tidemark.internal.connector.elasticsearch.tracking.PieceBatches;
import dev.tidemark.internal.connector.elasticsearch.tracking.ScanPlan;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.source.Batch;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The documents of indices, aliases, patterns and data streams, in Elasticsearch or OpenSearch. */
public final class ElasticsearchSource implements Source {
    private static final int HIT_ENVELOPE_BYTES = 100;

    private final SearchSettings settings;
    private final Indices indices;
    private final SearchCursors cursors;

    /** By the id of the snapshot, whose points in time the server may since have renamed. */
    private final Map<String, Optional<ClusterView>> views = new ConcurrentHashMap<>();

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
    public Tracker tracker() {
        return new IndexTracker(indices, cursors, this::view);
    }

    @Override
    public Survey survey(Scan scan, int sampleSize, Instant now) {
        CursorField field = cursors.field(scan);
        ScanPlan plan = plan(scan, field);
        List<Part.Counted> searches = plan.query() == null
                ? Draw.searches(plan.pieces(), sampleSize)
                : List.of(new Part.Counted(Part.of(plan.query()), indices.count(plan.query())));
        long documents = searches.stream().mapToLong(Part.Counted::documents).sum();
        boolean byCursor = plan.query() != null;
        List<Caveat> warnings =
                new ArrayList<>(field == null ? List.of() : field.warnings(byCursor || scan.from() != null));
        List<Document> sample = List.of();
        if (scan.whole() || documents > 0) {
            Mappings mappings = MappingLoader.load(indices);
            mappings.requireSource(indices.extras());
            warnings.addAll(mappings.warnings());
            warnings.addAll(scan.whole() ? ClusterChecks.skipped(indices, mappings) : List.of());
            sample = SearchSample.take(
                    indices, Fetch.documents(indices, mappings), searches, sampleSize, plan.segments(), now);
        }
        long untracked = byCursor && scan.whole() && scan.from() == null && scan.until() == null && field != null
                ? indices.count(SearchQuery.ALL.andNot(field.tracked()))
                : 0;
        return new Survey(
                documents,
                untracked,
                sample,
                warnings.stream().map(Caveat::warning).toList());
    }

    @Override
    public List<Batch> split(Scan scan, Survey survey, int count) {
        ScanPlan plan = plan(scan, cursors.field(scan));
        long largest = survey.sample().stream()
                .mapToLong(document -> JsonValues.json(document.fields()).length() + HIT_ENVELOPE_BYTES)
                .max()
                .orElse(0);
        if (plan.query() == null) {
            return PieceBatches.cut(indices, plan.pieces(), count, largest);
        }
        String description =
                scan.whole() && scan.from() == null && scan.until() == null ? "all documents" : "the cursor range";
        return new Slices(indices, largest).cut(description, plan.query(), survey.documents(), count);
    }

    @Override
    public List<Bucket> timeline(Cursor cursor, long atMost, Ruler ruler) {
        return cursors.timeline(cursors.field(cursor), atMost, ruler);
    }

    @Override
    public Snapshot open(@Nullable Snapshot earlier, Instant now) {
        if (earlier != null && view(earlier).filter(ClusterView::isAlive).isPresent()) {
            return earlier;
        } else if (earlier != null) {
            release(earlier);
        }
        ClusterView view = ClusterView.open(indices);
        String id = view.id();
        views.put(id, Optional.of(view));
        return new Snapshot(id, now);
    }

    @Override
    public void read(Scan scan, Batch batch, Snapshot snapshot, Consumer<Document> sink) {
        PartReader reader = new PartReader(
                view(snapshot).orElseThrow(() -> new SnapshotLostException("The snapshot is of another release.")));
        Map<String, String> segments = ScanPlan.of(scan).map(ScanPlan::segments).orElse(Map.of());
        for (Part part : Part.in(batch)) {
            reader.documents(
                    part, Part.largestIn(batch), hit -> sink.accept(hit.document(segments, snapshot.openedAt())));
        }
    }

    @Override
    public void release(Snapshot snapshot) {
        view(snapshot).ifPresent(ClusterView::close);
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

    private Optional<ClusterView> view(Snapshot snapshot) {
        return views.computeIfAbsent(snapshot.id(), id -> ClusterView.of(indices, id));
    }

    private static ScanPlan plan(Scan scan, @Nullable CursorField field) {
        return ScanPlan.of(scan)
                .orElseGet(() ->
                        new ScanPlan(Map.of(), List.of(), CursorField.selection(field, scan), Set.of(), Map.of()));
    }
}
