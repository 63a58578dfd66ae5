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
            Map<Object, Long> parts = count(queries -> queries.byExtent(some)).parts();
            LongStream.range(0, some.size()).forEach(index -> counts.add(parts.getOrDefault(index, 0L)));
        }
        return counts;
    }

    @Override
    public Map<String, Long> countBySegment() {
        Map<String, Long> segments = new TreeMap<>();
        count(CensusQueries::bySegment).parts().forEach((segment, count) -> segments.put(segment.toString(), count));
        return segments;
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
        return !absence().listed() || naming() == Naming.NONE
                ? List.of()
                : ask(CensusQueries::unknown, limit).stream()
                        .flatMap(row -> name(row.get(0)).stream())
                        .toList();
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
                origin);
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

    protected long stagedDocuments() {
        return 0;
    }

    protected Absence absence() {
        return new Absence(List.of(), List.of(), baseline.now(), false);
    }

    /** To be called when one of the three above changes. */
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
