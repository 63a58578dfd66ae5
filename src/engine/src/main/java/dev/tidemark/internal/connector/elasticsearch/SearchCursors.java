package dev.tidemark.internal.connector.elasticsearch;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.math.LongMath;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.spi.source.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks the indices about a cursor's values. */
final class SearchCursors {
    private static final int HITS = 20;
    private static final List<CursorKind> BY_PREFERENCE =
            List.of(CursorKind.TIMESTAMP, CursorKind.SEQUENCE, CursorKind.ISO);

    private final Indices indices;

    SearchCursors(Indices indices) {
        this.indices = indices;
    }

    CursorField field(Cursor cursor) {
        return CursorField.of(cursor, new FieldTypes(indices, cursor.field()));
    }

    Optional<CursorKind> kind(FieldPath path, @Nullable CursorKind stated) {
        FieldTypes types = new FieldTypes(indices, path);
        CursorField field = Stream.concat(Stream.ofNullable(stated), BY_PREFERENCE.stream())
                .map(kind -> CursorField.of(new Cursor(path, kind), types))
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
                    "is not a field of _source: it is an alias, a runtime field or a multi-field, is pruned, "
                            + "or lies in an array of objects");
        } else if (mapped == stated || mapped == CursorKind.TIMESTAMP) {
            return Optional.of(mapped);
        }
        // The greatest values alone may be strays, such as "unknown" or a time in the wrong unit.
        List<Value> typical = values(some(field.tracked(), path), field.cursor());
        return CursorKind.detect(typical)
                .filter(kind -> Scale.fits(field.types().first(), kind));
    }

    OptionalLong greatest(CursorField field, long atMost) {
        for (SearchQuery candidates : field.isUsable() ? field.upTo(atMost) : List.<SearchQuery>of()) {
            JsonNode hits = top(field, candidates, "desc");
            OptionalLong greatest = positions(hits, field)
                    .filter(position -> position <= atMost)
                    .max();
            if (greatest.isPresent() || hits.isEmpty()) {
                return greatest;
            }
        }
        return OptionalLong.empty();
    }

    OptionalLong least(CursorField field, SearchQuery among) {
        SearchQuery storable = field.between(field.scale().least(), null);
        return field.isUsable()
                ? positions(top(field, among.and(storable), "asc"), field).min()
                : OptionalLong.empty();
    }

    List<Source.Bucket> timeline(CursorField field, long atMost, int buckets) {
        OptionalLong greatest = greatest(field, atMost);
        OptionalLong least = least(field, SearchQuery.ALL);
        if (greatest.isEmpty() || least.isEmpty()) {
            return List.of();
        }
        Scale scale = field.scale();
        long first = scale.tick(least.getAsLong());
        long end = Math.min(scale.tick(greatest.getAsLong()), scale.greatest() - 1) + 1;
        long width =
                LongMath.divide(Math.max(1, LongMath.saturatedSubtract(end, first)), buckets, RoundingMode.CEILING);
        List<Long> edges = new ArrayList<>(List.of(first));
        List<SearchQuery> filters = new ArrayList<>();
        for (long from = first; from < end; from = edges.get(filters.size())) {
            long until = filters.size() == buckets - 1 ? end : Math.min(end, LongMath.saturatedAdd(from, width));
            edges.add(until);
            filters.add(field.between(from, until));
        }
        if (filters.isEmpty()) {
            return List.of();
        }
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

    private static Map<String, Object> options(FieldPath path) {
        return new HashMap<>(Map.of("track_total_hits", false, "_source", List.of(path.dotted())));
    }

    /** A date's sort value is exact whatever its format. A float's is rounded, so there the document has the say. */
    private static LongStream positions(JsonNode hits, CursorField field) {
        Cursor cursor = field.cursor();
        if (cursor.kind() != CursorKind.TIMESTAMP) {
            return values(hits, cursor).stream()
                    .flatMap(value -> Stream.ofNullable(cursor.position(value)))
                    .mapToLong(Long::longValue);
        }
        boolean millis = field.types().contains("date");
        return hits.valueStream()
                .mapToLong(hit -> hit.at("/sort/0").asLong())
                .map(sort -> millis ? LongMath.saturatedMultiply(sort, 1_000) : sort / 1_000)
                .filter(micros -> micros >= Times.LEAST_MICROS && micros <= Times.GREATEST_MICROS);
    }

    private static List<Value> values(JsonNode hits, Cursor cursor) {
        String type = Scale.fits("long", cursor.kind()) ? "long" : "keyword";
        MappedField root =
                Mapping.ofTypes(Map.of(cursor.field().dotted(), type)).root();
        List<Value> values = new ArrayList<>();
        for (JsonNode hit : hits) {
            try (JsonParser source = hit.path("_source").traverse()) {
                Value value = source.nextToken() == JsonToken.START_OBJECT
                        ? cursor.field().find(SourceParser.read(source, root))
                        : Value.NULL;
                values.addAll(value instanceof Value.Array array ? array.items() : List.of(value));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        values.removeIf(Value::isEmpty);
        return values;
    }

    private static TidemarkException unusable(FieldPath path, String why) {
        return TidemarkException.needsFix(
                "The cursor " + path + " " + why + ".",
                "Choose a field that is indexed as a date or a number, or leave out cursor to scan everything.");
    }
}
