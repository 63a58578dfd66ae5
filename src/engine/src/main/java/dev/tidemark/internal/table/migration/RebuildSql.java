package dev.tidemark.internal.table.migration;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.PathMatcher;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Field;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.Successor;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.table.sql.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of the table that is to take a table's place, and the statements that fill it. */
public final class RebuildSql {
    /** Rows have no identity of their own, so a copy gives them one by which their new cells find them. */
    public static final String ROW = "_tidemark_row";

    /** Whether a row's key is made of its key fields, and not its name. Null where no row tells. */
    static final String KEYED = "_tidemark_keyed";

    public static final List<Column> VERSION_COLUMNS =
            List.of(Column.of("old_version", ColumnType.INT64), Column.of("new_version", ColumnType.INT64));

    private final TablePlan plan;
    private final Dialect dialect;
    private final List<Successor> columns = new ArrayList<>();
    private final List<Column> patched = new ArrayList<>();

    /** @param schema the plan's shape, with the columns of its growing fields */
    public RebuildSql(TablePlan plan, Schema schema) {
        this.plan = plan;
        this.dialect = plan.table().target().dialect();
        Map<String, Column> fresh = Column.byLowerCaseName(schema.columns());
        Map<String, Field> after = new LinkedHashMap<>();
        schema.fields().forEach(field -> after.put(field.source(), field));
        Map<String, String> sources = new HashMap<>();
        plan.fields().all().fields().forEach(field -> sources.put(field.name(), field.source()));
        for (Column old : plan.table().info().columns()) {
            String source = sources.get(old.name());
            Field field = source == null ? null : after.get(source);
            if (source == null) {
                addOwn(old);
            } else if (field != null) {
                boolean first = plan.fields().of(source).get(0).name().equals(old.name());
                if (!plan.recoded().contains(source)) {
                    columns.add(
                            new Successor(with(old, first ? field.name() : old.name(), old.description()), old.name()));
                } else if (first) {
                    Column column = requireNonNull(fresh.get(field.name().toLowerCase(Locale.ROOT)));
                    addPatched(with(column, column.name(), old.description()), old.name());
                }
            }
        }
        schema.fields().stream()
                .filter(field -> plan.fields().of(field.source()).isEmpty())
                .forEach(field ->
                        addPatched(requireNonNull(fresh.get(field.name().toLowerCase(Locale.ROOT))), null));
        if (plan.readsValues() && !plan.table().isChangelog() && !plan.table().has(OwnColumns.EXTRA)) {
            addPatched(Column.of(OwnColumns.EXTRA, ColumnType.JSON), null);
        }
    }

    public List<Successor> columns() {
        return columns;
    }

    /** Those of the table that the new cells are loaded into. */
    public List<Column> patchColumns() {
        return Stream.concat(Stream.of(Column.of(ROW, ColumnType.STRING)), patched.stream())
                .toList();
    }

    public static String copy(TablePlan plan, TableName copy) {
        Target target = plan.table().target();
        Dialect dialect = target.dialect();
        return "CREATE TABLE " + dialect.table(copy) + " AS SELECT " + dialect.uuid() + " AS " + ROW + ", t.* FROM "
                + target.from() + dialect.inSlice(Dialect.STORED_ROW);
    }

    /** The cells to read out. A row that has none of them gets no new ones either. */
    public static String extract(TablePlan plan, TableName copy, TableName extract) {
        Dialect dialect = plan.table().target().dialect();
        List<Column> inputs = plan.inputs().stream()
                .filter(name -> !name.equals(KEYED))
                .map(name -> Column.find(plan.table().info().columns(), name).orElseThrow())
                .toList();
        return "CREATE TABLE " + dialect.table(extract) + " AS SELECT t." + ROW
                + plan.inputs().stream()
                        .map(name ->
                                name.equals(KEYED) ? ", " + keyed(plan) + " AS " + KEYED : ", t." + dialect.name(name))
                        .collect(joining())
                + " FROM " + dialect.table(copy) + " AS t WHERE (FALSE"
                + inputs.stream()
                        .map(column -> column.repeated()
                                ? " OR ARRAY_LENGTH(t." + dialect.name(column.name()) + ") > 0"
                                : " OR t." + dialect.name(column.name()) + " IS NOT NULL")
                        .collect(joining())
                + ")"
                // Whether a row is keyed depends on the other rows of its key.
                + (plan.inputs().contains(KEYED) ? "" : dialect.inSlice(Dialect.STORED_ROW));
    }

    /** A tombstone has no values, and must keep the key of its document's other rows. */
    private static String keyed(TablePlan plan) {
        ValueSearch search = new ValueSearch(plan.table(), plan.fields());
        List<FieldPath> fields = plan.keys().optionalFields();
        String filled = fields.stream().map(search::held).collect(joining(" AND "));
        // A row can lack a value that its document had, if include left it out or a transform took it away.
        PathMatcher include = new PathMatcher(plan.masks().old().include());
        boolean complete = plan.masks().before() != null
                && !plan.transformed()
                && plan.table().has(OwnColumns.DELETED)
                && fields.stream()
                        .allMatch(field -> plan.keys().before().on(field) != Masks.Mask.EXCLUDED
                                && (include.exhausted() || include.enter(field).matched()));
        return "MAX(CASE WHEN " + filled + " THEN 1" + (complete ? " WHEN NOT t._deleted THEN 0" : "")
                + " END) OVER (PARTITION BY t._key) = 1";
    }

    /** @param cells the new ones, by the rows of the copy */
    public record Patch(TableName copy, TableName cells) {}

    /**
     * @param versions old and new content hashes, if those are carried over
     * @param hidesVersions a hash of clear values would let them be guessed, so one that is not carried over gives way to
     *     the time of the read
     */
    public String fill(
            TableName successor, @Nullable Patch patch, @Nullable TableName versions, boolean hidesVersions) {
        Target target = plan.table().target();
        String rows = patch == null
                ? dialect.table(target.name()) + " AS t"
                : dialect.table(patch.copy) + " AS t LEFT JOIN " + dialect.table(patch.cells) + " AS p ON p." + ROW
                        + " = t." + ROW;
        String version = hidesVersions
                ? "CASE WHEN t._version != 0 THEN " + dialect.microsOfTime("t._read_at") + " ELSE t._version END"
                : "t._version";
        if (versions != null) {
            rows += "\nLEFT JOIN (SELECT r.old_version, MIN(r.new_version) AS new_version FROM "
                    + dialect.table(versions) + " AS r GROUP BY r.old_version) AS v ON v.old_version = t._version";
        }
        String carried = versions == null ? version : "COALESCE(v.new_version, " + version + ")";
        return "INSERT INTO " + dialect.table(successor)
                + columns.stream()
                        .map(next -> dialect.name(next.column().name()))
                        .collect(joining(", ", " (", ")\nSELECT "))
                + columns.stream().map(next -> value(next, carried)).collect(joining(", "))
                + "\nFROM " + rows + "\nWHERE " + (patch == null ? target.everyRow() : "TRUE")
                + dialect.inSlice(Dialect.STORED_ROW);
    }

    private String value(Successor next, String version) {
        Column column = next.column();
        if (patched.contains(column)) {
            String cell = "p." + dialect.name(column.name());
            return column.repeated() ? "COALESCE(" + cell + ", [])" : cell;
        } else if (column.name().equals(OwnColumns.VERSION)) {
            return version;
        }
        return column.name().equals(OwnColumns.CURSOR) && plan.clearsCursor()
                ? "NULL"
                : "t." + dialect.name(requireNonNull(next.former()));
    }

    private void addOwn(Column old) {
        if (plan.readsValues() && plan.jsonColumns().contains(old.name())) {
            addPatched(old, old.name());
        } else if (plan.readsValues() && plan.keyColumns().contains(old.name())) {
            addPatched(with(Column.of(old.name(), ColumnType.STRING), old.name(), old.description()), old.name());
        } else {
            columns.add(new Successor(old, old.name()));
        }
    }

    private void addPatched(Column column, @Nullable String former) {
        columns.add(new Successor(column, former));
        patched.add(column);
    }

    private static Column with(Column column, String name, String description) {
        return new Column(name, column.type(), column.mode(), column.fields(), description);
    }
}
