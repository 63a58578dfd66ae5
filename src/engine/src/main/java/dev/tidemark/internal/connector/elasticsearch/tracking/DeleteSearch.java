package dev.tidemark.internal.connector.elasticsearch.tracking;

import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.elasticsearch.reading.ClusterView;
import dev.tidemark.internal.connector.elasticsearch.reading.CursorField;
import dev.tidemark.internal.connector.elasticsearch.reading.CursorHistogram;
import dev.tidemark.internal.connector.elasticsearch.reading.Hit;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Grid;
import dev.tidemark.internal.spi.source.TableView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Finds a few deletes in large indices without listing all their ids. Counts by ranges of the cursor tell where to list.
 * They prove nothing, since the server may index a cursor differently from how the table holds it. So each row that would
 * end is also asked for by its id.
 */
record DeleteSearch(TableFiller filler, @Nullable CursorField cursor) {
    /** Listing fewer takes less time than two more queries of the table. */
    private static final long WORTHWHILE = 50_000;

    private static final int LEAST_PER_CELL = 100;

    /** A server makes at most 65,535 buckets by default. */
    private static final int MOST_CELLS = 16_000;

    /** Keeps a search well under a server's limit on clauses. */
    private static final int RANGES_PER_SEARCH = 300;

    private static final int MOST_SEARCHES = 10;

    private static final int MOST_DELETES = 50_000;
    private static final int IDS_PER_SEARCH = 5_000;

    /**
     * @param listed documents whose ids must not be listed again
     * @param complete where every other document is gone; null if one of them turned out to exist
     */
    record Result(SearchQuery listed, @Nullable Extent complete) {}

    /**
     * Empty if nothing was listed, since that would have spared little.
     *
     * @param range the documents that the table is to hold
     * @param place where the rows of these indices lie in the table
     * @param surplus how many more documents the table knows than the indices have
     */
    Optional<Result> in(
            Set<String> indices,
            SearchQuery range,
            Map<String, String> segments,
            Supplier<List<Extent>> place,
            long documents,
            long surplus) {
        ClusterView view = filler.view();
        // A row that someone has removed from the table would hide a delete in its cell.
        if (cursor == null
                || filler.table().changesSincePosition().isEmpty()
                || !CursorHistogram.fits(cursor)
                || !view.layout().sequenced()
                || filler.table().naming() == TableView.Naming.NONE
                || documents < WORTHWHILE
                || surplus > MOST_DELETES) {
            return Optional.empty();
        }
        List<Extent> among = place.get();
        SearchQuery all = SearchQuery.inIndices(indices).and(range);
        CursorHistogram histogram = new CursorHistogram(view, cursor);
        int cells = (int) Math.min(MOST_CELLS, documents / LEAST_PER_CELL);
        Extent.Cells complete = Optional.of(among)
                .filter(extents -> !extents.isEmpty())
                .flatMap(extents ->
                        unlessRefused(() -> histogram.grid(all, cells)).flatMap(grid -> grid))
                .flatMap(grid -> unlessRefused(() -> histogram.count(all, grid))
                        .flatMap(present -> suspects(grid, present, among, documents)))
                .orElse(null);
        if (complete == null) {
            return Optional.empty();
        }
        List<SearchQuery> searches =
                Lists.transform(Lists.partition(ranges(complete), RANGES_PER_SEARCH), histogram::within);
        // Where rows are matched by id, it matters how often each is listed.
        boolean once = filler.table().naming() == TableView.Naming.ID;
        if (searches.size() > (once ? 1 : MOST_SEARCHES)) {
            return Optional.empty();
        }
        if (unlessRefused(() -> exist(all.and(searches.get(0)))).isEmpty()) {
            return Optional.empty();
        }
        filler.list(indices, Lists.transform(searches, range::and), segments);
        SearchQuery listed = once ? SearchQuery.inIndices(indices).and(searches.get(0)) : SearchQuery.NONE;
        List<String> gone = filler.table().wouldEnd(complete, MOST_DELETES + 1);
        boolean confirmed = gone.size() <= MOST_DELETES
                && Lists.partition(gone, IDS_PER_SEARCH).stream()
                        .noneMatch(some -> unlessRefused(() -> exist(all.and(named(some, segments))))
                                .orElse(true));
        return Optional.of(new Result(listed, confirmed ? complete : null));
    }

    /** The cells in which the table has more than the indices. Empty if there are none, or they hold too much. */
    private Optional<Extent.Cells> suspects(Grid grid, List<Long> present, List<Extent> among, long documents) {
        List<Long> known = filler.table().count(grid, among);
        List<Integer> cells = IntStream.range(0, known.size())
                .filter(i -> known.get(i) > present.get(i))
                .boxed()
                .toList();
        return cells.isEmpty() || cells.stream().mapToLong(present::get).sum() > documents / 2
                ? Optional.empty()
                : Optional.of(new Extent.Cells(grid, cells, among));
    }

    /** Joined where they adjoin. */
    private static List<Extent.Cursors> ranges(Extent.Cells chosen) {
        List<Extent.Cursors> cells = chosen.grid().cells();
        RangeSet<Long> joined = TreeRangeSet.create();
        chosen.numbers().stream()
                .map(cells::get)
                .forEach(cell -> joined.add(Range.closedOpen(cell.from(), cell.until())));
        return joined.asRanges().stream()
                .map(range -> new Extent.Cursors(range.lowerEndpoint(), range.upperEndpoint()))
                .toList();
    }

    private SearchQuery named(List<String> names, Map<String, String> segments) {
        if (filler.table().naming() == TableView.Naming.ID) {
            return SearchQuery.ids(names);
        }
        // Indices can share ids. The keys of any other index come from a delete that waits, and need no second proof.
        Map<String, List<String>> bySegment = names.stream()
                .collect(Collectors.groupingBy(
                        name -> name.substring(0, name.indexOf('/')),
                        Collectors.mapping(Hit::idIn, Collectors.toList())));
        List<SearchQuery> queries = new ArrayList<>(List.of(SearchQuery.NONE));
        segments.forEach((index, segment) -> {
            if (bySegment.containsKey(segment)) {
                queries.add(SearchQuery.inIndices(List.of(index)).and(SearchQuery.ids(bySegment.get(segment))));
            }
        });
        return SearchQuery.anyOf(queries);
    }

    /** These searches can be past a server's limits on buckets, clauses or memory, which listing every id is not. */
    private static <T> Optional<T> unlessRefused(Supplier<T> search) {
        try {
            return Optional.of(search.get());
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            LoggerFactory.getLogger(DeleteSearch.class).debug("All ids are listed after a refusal: {}", e.problem());
            return Optional.empty();
        }
    }

    private boolean exist(SearchQuery documents) {
        ClusterView view = filler.view();
        return view.targets(null).stream().anyMatch(target -> view.indices().count(target, documents) > 0);
    }
}
