package dev.tidemark.internal.connector.elasticsearch.reading;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import dev.tidemark.internal.connector.elasticsearch.client.Caveat;
import dev.tidemark.internal.connector.elasticsearch.client.SearchCode;
import dev.tidemark.internal.connector.elasticsearch.mapping.FieldKind;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.spi.source.Scan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A cursor as the indices map it, and the queries that select by it. A document with several values goes by its greatest.
 *
 * @param name the field to search, which for analysed text is its keyword multi-field
 * @param types the mapping types that fit the cursor's kind
 * @param fitting the indices that map the field with one of those
 * @param foreign the indices that map it in another way
 * @param misread the indices whose date format is mistyped, so that no range can be trusted there
 */
public record CursorField(
        Cursor cursor,
        String name,
        SortedSet<String> types,
        Set<String> fitting,
        Set<String> foreign,
        Set<String> misread,
        Scale scale) {
    /** The furthest that a zone's offset can put a written time before the same time in UTC. */
    private static final long WIDEST_OFFSET = 18 * 3_600_000_000L;

    static CursorField of(Cursor cursor, FieldTypes mapped, Set<String> misread) {
        String name = cursor.kind() == CursorKind.ISO
                ? mapped.keyword()
                : cursor.field().dotted();
        Map<String, String> fitting = Maps.filterValues(mapped.of(name), type -> Scale.fits(type, cursor.kind()));
        SortedSet<String> types = new TreeSet<>(fitting.values());
        Set<String> foreign = new TreeSet<>(Sets.difference(mapped.own().keySet(), fitting.keySet()));
        return new CursorField(
                cursor,
                name,
                types,
                new TreeSet<>(Sets.difference(fitting.keySet(), misread)),
                foreign,
                new TreeSet<>(misread),
                Scale.of(cursor.kind(), types));
    }

    /** At least the documents of the scan's cursor range. */
    public static SearchQuery selection(@Nullable CursorField field, Scan scan) {
        if (field == null) {
            return SearchQuery.ALL;
        }
        SearchQuery begun = scan.from() == null ? SearchQuery.ALL : field.startingAt(scan.from());
        if (scan.until() == null) {
            return begun;
        }
        // Where it is not exact, the engine alone cuts the end.
        long end = field.scale.tick(scan.until());

        SearchQuery usable = begun.and(field.tracked());
        return field.isExact() && end < field.scale.greatest()
                ? usable.andNot(field.own(field.bounds(field.scale.bound(end + 1), null)))
                : usable;
    }

    /** Text and floats are not. */
    boolean isExact() {
        return types.stream().map(FieldKind::of).allMatch(kind -> kind == FieldKind.DATE || kind == FieldKind.INTEGER);
    }

    boolean isUsable() {
        return !types.isEmpty();
    }

    /** The documents that a cursor range can select. */
    public SearchQuery tracked() {
        SearchQuery exists = SearchQuery.of("exists", Map.of("field", name));
        return foreign.isEmpty() ? exists : exists.andNot(SearchQuery.inIndices(foreign));
    }

    /** At least the documents from this position on. */
    public SearchQuery startingAt(long from) {
        long first = cursor.kind() == CursorKind.ISO ? LongMath.saturatedSubtract(from, WIDEST_OFFSET) : from;
        return between(scale.tick(first) == scale.least() ? null : scale.tick(first), null);
    }

    /** By ticks; null leaves that end open. */
    SearchQuery between(@Nullable Long from, @Nullable Long until) {
        return range(from == null ? null : scale.bound(from), until == null ? null : scale.bound(until));
    }

    /** Ever narrower queries. The first has nearly all documents up to the position; the last has none after it. */
    List<SearchQuery> upTo(long position) {
        long tick = scale.tick(position);
        if (cursor.kind() != CursorKind.ISO) {
            return List.of(between(null, tick == scale.greatest() ? null : tick + 1), between(null, tick));
        }
        long storable = Longs.constrainToRange(position, Times.LEAST_MICROS, Times.GREATEST_MICROS);
        String second = Times.ofMicros(storable).toString().substring(0, "2000-01-01T00:00:00".length());
        return List.of(
                range(null, second + "~"),
                range(null, second.replace('T', ' ')),
                between(null, scale.tick(storable - WIDEST_OFFSET)));
    }

    /** @param order asc or desc */
    Map<String, Object> sort(String order) {
        Map<String, Object> sort = new HashMap<>(Map.of("order", order, "mode", "max", "unmapped_type", types.first()));
        if (types.size() > 1) {
            boolean whole = types.stream().allMatch(type -> FieldKind.of(type) == FieldKind.INTEGER);
            sort.put("numeric_type", cursor.kind() == CursorKind.TIMESTAMP ? "date" : whole ? "long" : "double");
        }
        return Map.of(name, sort);
    }

    /** @param ranged whether the cursor selects what is read */
    public List<Caveat> warnings(boolean ranged) {
        List<Caveat> warnings = new ArrayList<>();
        if (ranged && !foreign.isEmpty()) {
            warnings.add(new Caveat(
                    SearchCode.CURSOR_PARTLY_INDEXED,
                    "Cursor",
                    "In " + Caveat.list(foreign) + " the cursor " + cursor.field() + " is not indexed as a "
                            + cursor.kind().spelling() + " cursor, so no cursor range selects those documents.",
                    "Give them an export of their own."));
        }
        if (!misread.isEmpty()) {
            warnings.add(new Caveat(
                    SearchCode.DATE_FORMAT_MISTYPED,
                    "Cursor",
                    "In " + Caveat.list(misread) + " the date format of the cursor " + cursor.field()
                            + " has a wrong letter, such as DD for dd, so the server searches by other times than those "
                            + "written. The table has them as written, and a cursor range reads those indices whole.",
                    "Correct the format in a new index, and reindex."));
        }
        if (ranged && cursor.kind() == CursorKind.ISO) {
            warnings.add(new Caveat(
                    SearchCode.CURSOR_IS_TEXT,
                    "Cursor",
                    "The cursor " + cursor.field()
                            + " is mapped as text, whose order is not that of time across zones. "
                            + "To miss nothing, a cursor range begins up to two days early.",
                    "Map it as a date to read less."));
        }
        return warnings;
    }

    private SearchQuery range(@Nullable Object from, @Nullable Object until) {
        if (from == null && until == null) {
            return tracked();
        }
        SearchQuery inside = own(bounds(from, until));
        if (until != null) {
            return inside.andNot(own(bounds(until, null)));
        }
        // An index that comes after the plan is in neither list, so the open end takes all its documents.
        return foreign.isEmpty() && misread.isEmpty()
                ? inside
                : inside.or(tracked().andNot(SearchQuery.inIndices(fitting)));
    }

    private SearchQuery bounds(@Nullable Object from, @Nullable Object until) {
        Map<String, Object> bounds = new HashMap<>(Map.of("format", scale.format()));
        Optional.ofNullable(from).ifPresent(bound -> bounds.put("gte", bound));
        Optional.ofNullable(until).ifPresent(bound -> bounds.put("lt", bound));
        return SearchQuery.of("range", Map.of(name, bounds));
    }

    /**
     * A shard of a foreign index rewrites this to no match before it could fail on the bounds. Version 7 does not do so
     * for a query that names the indices to leave out.
     */
    SearchQuery own(SearchQuery query) {
        return foreign.isEmpty() && misread.isEmpty() ? query : query.and(SearchQuery.inIndices(fitting));
    }
}
