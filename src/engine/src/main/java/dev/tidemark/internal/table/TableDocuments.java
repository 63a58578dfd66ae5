package dev.tidemark.internal.table;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.RowMaker;
import dev.tidemark.internal.spi.source.Extent;
import dev.tidemark.internal.spi.source.Grid;
import dev.tidemark.internal.spi.source.Reconciliation;
import dev.tidemark.internal.spi.source.TableView;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.table.sql.Absence;
import dev.tidemark.internal.table.sql.Adoption;
import dev.tidemark.internal.table.sql.ApartTable;
import dev.tidemark.internal.table.sql.Census;
import dev.tidemark.internal.table.sql.CensusQueries;
import dev.tidemark.internal.table.sql.Extents;
import dev.tidemark.internal.table.sql.Keying;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.state.Totals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Answers a tracker's questions about a table. By itself it describes the table as it is, with nothing staged. */
public class TableDocuments implements TableView {
    private static final int MOST_ROWS = 200_000;

    private final ManagedTable table;
    private final Baseline baseline;
    private final Target target;
    private final @Nullable Adoption adoption;
    private final @Nullable Long origin;
    private final RowMaker maker;
    private final Supplier<Optional<ApartTable>> apart;
    private @Nullable Counted counted;

    public TableDocuments(
            ManagedTable table,
            Baseline baseline,
            @Nullable Cursor cursor,
            @Nullable Adoption adoption,
            @Nullable Long origin,
            RowMaker maker) {
        this.table = table;
        this.baseline = baseline;
        this.target = table.target(baseline.table(), cursor);
        this.adoption = adoption;
        this.origin = origin;
        this.maker = maker;
        this.apart = Suppliers.memoize(() -> baseline.hasRows() ? table.apart() : Optional.empty());
    }

    @Override
    public Naming naming() {
        if (table.export().key().isEmpty()) {
            return maker.keyIsName() ? Naming.KEY : Naming.NONE;
        }
        return maker.idIsClear() ? Naming.ID : Naming.NONE;
    }

    @Override
    public boolean hasRows() {
        return baseline.hasRows();
    }

    @Override
    public boolean hasField(FieldPath field) {
        return table.fit(baseline.columns())
                .locate(baseline.state().columns(), field)
                .isPresent();
    }

    @Override
    public OptionalLong changesSincePosition() {
        return baseline.isAsCheckpointed() ? OptionalLong.of(stagedDocuments()) : OptionalLong.empty();
    }

    @Override
    public List<Long> count(List<Extent> extents) {
        List<Long> counts = new ArrayList<>();
        for (List<Extent> some : byQuery(extents)) {
            counts.addAll(numbered(count(queries -> queries.byExtent(some)), some.size()));
        }
        return counts;
    }

    @Override
    public List<Long> count(Grid grid, List<Extent> among) {
        return numbered(
                count(queries -> queries.byCell(grid, among)), grid.cells().size());
    }

    @Override
    public Map<String, Long> countBySegment() {
        return named(count(CensusQueries::bySegment));
    }

    @Override
    public List<List<String>> marks(List<Extent> extents, long step) {
        List<List<String>> marks =
                extents.stream().<List<String>>map(extent -> new ArrayList<>()).toList();
        int first = 0;
        for (List<Extent> some : byQuery(extents)) {
            for (List<@Nullable Object> row : ask(queries -> queries.marks(some, step), MOST_ROWS)) {
                List<String> own = marks.get(first + ((Long) requireNonNull(row.get(0))).intValue());
                (row.get(1) instanceof Long position ? Optional.of(position.toString()) : name(row.get(1)))
                        .ifPresent(own::add);
            }
            first += some.size();
        }
        return marks;
    }

    @Override
    public long knows(List<Document> documents) {
        if (documents.isEmpty() || !canList()) {
            return 0;
        }
        boolean byKey = table.export().key().isEmpty();
        List<String> identities = documents.stream()
                .map(document -> maker.nameOnly(document, 0))
                .map(byKey ? Row::key : Row::id)
                .toList();
        return count(queries -> queries.byIdentity(identities)).parts().getOrDefault(true, 0L);
    }

    /** Whether a row can be found by its document's name alone. */
    public boolean canList() {
        return table.export().key().isEmpty() || maker.idIsOwn();
    }

    public List<String> unknown(int limit) {
        return !absence().listed() || naming() == Naming.NONE ? List.of() : names(ask(CensusQueries::unknown, limit));
    }

    /** The last count, if nothing has been staged or proved since. */
    public Optional<Counted> lastCount() {
        return Optional.ofNullable(counted);
    }

    public Counted counted() {
        return lastCount().orElseGet(() -> count(queries -> queries.byExtent(List.of(Extent.ALL))));
    }

    public boolean hasApartTable() {
        return apart.get().isPresent();
    }

    public Keying keys() {
        boolean byTime =
                target.cursorType() == ColumnType.TIMESTAMP && table.export().cursor() != null;
        return table.export().key().isEmpty()
                ? new Keying.Names()
                : new Keying.Fields(maker.idIsOwn(), byTime ? Times.micros(baseline.now()) : null);
    }

    public Census census(@Nullable TableName staging) {
        return new Census(
                extents(),
                keys(),
                baseline.hasRows()
                        ? table.rows(target, adoption, baseline.state().columns())
                        : null,
                staging,
                apart.get().orElse(null),
                absence(),
                origin,
                stagesAll());
    }

    /**
     * @param earlier the totals of the table without this run; null if they cannot be vouched for
     * @param remembered as {@link Reconciliation#recount} takes them
     */
    protected Map<String, Long> recount(@Nullable Totals earlier, Map<String, Long> remembered) {
        Function<CensusQueries, String> part = naming() == Naming.KEY
                ? CensusQueries::bySegment
                : queries -> target.dialect().text(Reconciliation.WHOLE_TABLE);
        // The sum shows a position that a run could not bring up to date.
        if (earlier == null
                || earlier.documents()
                        != remembered.values().stream()
                                .mapToLong(Long::longValue)
                                .sum()
                || !census(staging()).picksContested()) {
            return named(count(part));
        }
        counted = Counted.since(
                        earlier, remembered, ask(queries -> queries.contestedCounts(part.apply(queries)), MOST_ROWS))
                .orElseGet(() -> count(part));
        return named(counted);
    }

    protected List<String> goneSupposing(Absence absence, int limit) {
        return names(table.warehouse()
                .query(new CensusQueries(census(staging()).supposing(absence)).gone(), limit)
                .values());
    }

    protected Extents extents() {
        return new Extents(
                target,
                table.export().key().isEmpty() ? OwnColumns.KEY : OwnColumns.ID,
                table.layout().keyRoot());
    }

    /** The table that holds what has been staged, if anything has. */
    protected @Nullable TableName staging() {
        return null;
    }

    /** Whether every document of the source is staged. */
    protected boolean stagesAll() {
        return false;
    }

    protected long stagedDocuments() {
        return 0;
    }

    protected Absence absence() {
        return new Absence(List.of(), List.of(), baseline.now(), false);
    }

    /** To be called when what is staged or proved changes. */
    protected void forgetCount() {
        counted = null;
    }

    private List<List<Extent>> byQuery(List<Extent> extents) {
        List<List<Extent>> lists = new ArrayList<>();
        List<Extent> rest = extents;
        while (!rest.isEmpty()) {
            int fitting = extents().fitting(rest);
            lists.add(rest.subList(0, fitting));
            rest = rest.subList(fitting, rest.size());
        }
        return lists;
    }

    private static List<Long> numbered(Counted counts, int parts) {
        return LongStream.range(0, parts)
                .mapToObj(part -> counts.parts().getOrDefault(part, 0L))
                .toList();
    }

    private static Map<String, Long> named(Counted counts) {
        Map<String, Long> parts = new TreeMap<>();
        counts.parts().forEach((part, count) -> parts.put(part.toString(), count));
        return parts;
    }

    private List<String> names(List<List<@Nullable Object>> rows) {
        return rows.stream().flatMap(row -> name(row.get(0)).stream()).toList();
    }

    private Counted count(Function<CensusQueries, String> part) {
        counted = Counted.of(ask(queries -> queries.counts(part.apply(queries)), MOST_ROWS));
        return counted;
    }

    private List<List<@Nullable Object>> ask(Function<CensusQueries, String> query, int limit) {
        Census census = census(staging());
        return census.hasWitness()
                ? table.warehouse()
                        .query(query.apply(new CensusQueries(census)), limit)
                        .values()
                : List.of();
    }

    /** Empty for a changelog's row of another database, which the extension's import writes. */
    private Optional<String> name(@Nullable Object stored) {
        String root = table.layout().keyRoot();
        return Optional.of(String.valueOf(stored))
                .filter(name -> name.startsWith(root))
                .map(name -> name.substring(root.length()));
    }
}
