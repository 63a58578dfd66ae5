package dev.tidemark.internal.connector.elasticsearch.reading;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Suppliers;
import com.google.common.math.LongMath;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.elasticsearch.mapping.ExtraFields;
import dev.tidemark.internal.connector.elasticsearch.mapping.Mapping;
import dev.tidemark.internal.connector.elasticsearch.mapping.Mappings;
import dev.tidemark.internal.connector.elasticsearch.mapping.SourceParser;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.spi.source.Ruler;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.spi.source.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks the indices about a cursor's values. */
public final class SearchCursors {
    private static final int HITS = 20;
    private static final int LATEST_WRITES = 1_000;
    private static final List<CursorKind> BY_PREFERENCE =
            List.of(CursorKind.TIMESTAMP, CursorKind.SEQUENCE, CursorKind.ISO);

    private final Indices indices;
    private final Supplier<Mappings> mappings;

    public SearchCursors(Indices indices) {
        this.indices = indices;
        this.mappings = Suppliers.memoize(() -> MappingLoader.load(indices));
    }

    @Nullable
    public CursorField field(Scan scan) {
        return scan.cursor() == null ? null : field(scan.cursor());
    }

    public CursorField field(Cursor cursor) {
        return CursorField.of(
                cursor,
                new FieldTypes(indices, cursor.field()),
                mappings.get().misreading(cursor.field().dotted()));
    }

    public Optional<CursorKind> kind(FieldPath path, @Nullable CursorKind stated) {
        FieldTypes types = new FieldTypes(indices, path);
        CursorField field = Stream.concat(Stream.ofNullable(stated), BY_PREFERENCE.stream())
                .map(kind -> CursorField.of(new Cursor(path, kind), types, Set.of()))
                .filter(CursorField::isUsable)
                .findFirst()
                .orElse(null);
        if (field == null && !types.own().isEmpty()) {
            throw unusable(
                    path,
                    "is mapped as "
                            + String.join(" or ", new TreeSet<>(types.own().values())));
        }
        JsonNode hits = field == null ? MissingNode.getInstance() : top(field, field.tracked(), "desc");
        if (field == null || hits.isEmpty()) {
            requireAbsent(path);
            return Optional.ofNullable(
                    stated == null || field == null ? stated : field.cursor().kind());
        }
        CursorKind mapped = field.cursor().kind();
        List<Value> values = values(hits, field.cursor());
        if (values.isEmpty()) {
            throw unusable(
                    path,
                    "is not a field of _source: it is a runtime field or a multi-field, is pruned, lies in an array of "
                            + "objects, or is an alias that the role cannot see without view_index_metadata");
        } else if (mapped == stated || mapped == CursorKind.TIMESTAMP) {
            return Optional.of(mapped);
        }
        // The greatest values alone may be strays, such as "unknown" or a time in the wrong unit.
        List<Value> typical = values(some(field.tracked(), path), field.cursor());
        return CursorKind.detect(typical)
                .filter(kind -> Scale.fits(field.types().first(), kind));
    }

    public OptionalLong greatest(CursorField field, long atMost) {
        return LongStream.concat(
                        greatestIndexed(field, atMost).stream(),
                        latestWritten(field).filter(position -> position <= atMost))
                .max();
    }

    /** Where the server cannot sort by the written times, the latest writes are the best guess at the greatest. */
    private LongStream latestWritten(CursorField field) {
        if (field.misread().isEmpty()) {
            return LongStream.empty();
        }
        Map<String, Object> options = options(field.cursor().field());
        options.put("sort", List.of(Map.of("_doc", "desc")));
        SearchQuery query = field.tracked().and(SearchQuery.inIndices(field.misread()));
        return written(indices.hits(query, options, LATEST_WRITES, Set.of()), field.cursor());
    }

    private OptionalLong greatestIndexed(CursorField field, long atMost) {
        for (SearchQuery candidates : field.isUsable() ? field.upTo(atMost) : List.<SearchQuery>of()) {
            JsonNode hits = top(field, field.own(candidates), "desc");
            OptionalLong greatest = positions(hits, field)
                    .filter(position -> position <= atMost)
                    .max();
            if (greatest.isPresent() || hits.isEmpty()) {
                return greatest;
            }
        }
        return OptionalLong.empty();
    }

    public OptionalLong least(CursorField field, SearchQuery among) {
        SearchQuery storable = field.between(field.scale().least(), null);
        return field.isUsable()
                ? positions(top(field, field.own(among.and(storable)), "asc"), field)
                        .min()
                : OptionalLong.empty();
    }

    public List<Source.Bucket> timeline(CursorField field, long atMost, Ruler ruler) {
        OptionalLong greatest = greatestIndexed(field, atMost);
        OptionalLong least = least(field, SearchQuery.ALL);
        if (greatest.isEmpty() || least.isEmpty()) {
            return List.of();
        }
        Scale scale = field.scale();
        long first = scale.tick(least.getAsLong());
        long end = Math.min(scale.tick(greatest.getAsLong()), scale.greatest() - 1) + 1;
        if (first >= end) {
            return List.of();
        }
        List<Long> wanted = ruler.edges(scale.position(first), scale.position(end - 1));
        List<Long> edges = Stream.concat(
                        wanted.stream().limit(wanted.size() - 1L).map(scale::tick), Stream.of(end))
                .distinct()
                .toList();
        List<SearchQuery> filters = IntStream.range(1, edges.size())
                .mapToObj(i -> field.between(edges.get(i - 1), edges.get(i)))
                .toList();
        Map<String, Object> chart = Map.of("chart", Map.of("filters", Map.of("filters", filters)));
        JsonNode counts = indices.search(field.tracked(), Map.of("size", 0, "track_total_hits", false, "aggs", chart))
                .at("/aggregations/chart/buckets");
        return IntStream.range(0, filters.size())
                .mapToObj(i -> new Source.Bucket(
                        scale.position(edges.get(i)),
                        scale.position(edges.get(i + 1)),
                        counts.path(i).path("doc_count").asLong()))
                .toList();
    }

    /** A range query on a field that is not indexed matches nothing and says nothing. */
    private void requireAbsent(FieldPath path) {
        if (!values(some(SearchQuery.ALL, path), new Cursor(path, CursorKind.ISO))
                .isEmpty()) {
            throw unusable(path, "is in the documents but is not indexed, or only inside a nested field");
        }
    }

    private JsonNode top(CursorField field, SearchQuery query, String order) {
        Map<String, Object> options = options(field.cursor().field());
        options.put("sort", List.of(field.sort(order)));
        return indices.hits(query, options, HITS, field.foreign());
    }

    private JsonNode some(SearchQuery query, FieldPath path) {
        Map<String, Object> options = options(path);
        options.put("sort", List.of("_doc"));
        return indices.hits(query, options, HITS, Set.of());
    }

    private Map<String, Object> options(FieldPath path) {
        Mappings known = mappings.get();
        known.requireSource(indices.extras());
        List<String> names = Stream.concat(Stream.of(Mapping.EMPTY), known.distinct().stream())
                .map(mapping -> mapping.target(path.dotted()))
                .distinct()
                .toList();
        // The server refuses to filter a _source that is disabled.
        Object source = known.distinct().stream().allMatch(Mapping::sourceEnabled) ? names : true;
        Map<String, Object> options = new HashMap<>(Map.of("track_total_hits", false, "_source", source));
        List<String> stored = indices.extras().withCursor(path).storedIn(known);
        if (!stored.isEmpty()) {
            options.put("stored_fields", stored);
        }
        return options;
    }

    /** A date's sort value is exact whatever its format. A float's is rounded, so there the document has the say. */
    private LongStream positions(JsonNode hits, CursorField field) {
        Cursor cursor = field.cursor();
        if (cursor.kind() != CursorKind.TIMESTAMP) {
            return written(hits, cursor);
        }
        boolean millis = field.types().contains("date");
        return hits.valueStream()
                .mapToLong(hit -> hit.at("/sort/0").asLong())
                .map(sort -> millis ? LongMath.saturatedMultiply(sort, 1_000) : sort / 1_000)
                .filter(micros -> micros >= Times.LEAST_MICROS && micros <= Times.GREATEST_MICROS);
    }

    private LongStream written(JsonNode hits, Cursor cursor) {
        return values(hits, cursor).stream()
                .flatMap(value -> Stream.ofNullable(cursor.position(value)))
                .mapToLong(Long::longValue);
    }

    private List<Value> values(JsonNode hits, Cursor cursor) {
        ExtraFields extras = indices.extras().withCursor(cursor.field());
        List<Value> values = new ArrayList<>();
        for (JsonNode hit : hits) {
            Mapping mapping = mappings.get().of(hit.path("_index").asText());
            try (JsonParser source = hit.path("_source").traverse()) {
                Value.Struct document = source.nextToken() == JsonToken.START_OBJECT
                        ? SourceParser.read(source, mapping.root())
                        : new Value.Struct(new HashMap<>());
                Value found =
                        hit.has("fields") ? JsonValues.parse(hit.path("fields").toString()) : Value.NULL;
                extras.addTo(document, mapping, extras.storedIn(mapping), found);
                Value value = cursor.field().find(document);
                values.addAll(value instanceof Value.Array array ? array.items() : List.of(value));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        values.removeIf(Value::isEmpty);
        return values;
    }

    private static TidemarkException unusable(FieldPath path, String why) {
        return CommonCode.INVALID_SETTING.needsFix(
                "The cursor " + path + " " + why + ".",
                "Choose a field that is indexed as a date or a number, or leave out cursor.");
    }
}
