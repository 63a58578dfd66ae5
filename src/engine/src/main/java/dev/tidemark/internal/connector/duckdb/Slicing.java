package dev.tidemark.internal.connector.duckdb;

import static dev.tidemark.internal.spi.warehouse.Dialect.DUCKDB;

import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts the statements that write {@link LargeRows} into one for each slice, at the marks of {@link Dialect#inSlice}. */
final class Slicing {
    private static final Pattern MARK = Pattern.compile(" /\\* slice by ([\\w.(), -]+) \\*/");
    private static final Pattern SLICEABLE =
            Pattern.compile("(?:INSERT INTO|CREATE TABLE) .*" + MARK.pattern(), Pattern.DOTALL);
    private static final Pattern CREATION = Pattern.compile("^CREATE TABLE ((?:\"[^\"]*\"|\\.)+) AS ");

    private Slicing() {}

    /** Empty if they fit in one transaction as they are. */
    static Optional<List<String>> of(DuckSession session, TableName beside, List<String> statements)
            throws SQLException {
        List<String> sliced = new ArrayList<>();
        for (String statement : statements) {
            List<Long> edges = edges(session, beside, statement);
            // Two slices are still little enough.
            if (edges.size() < 2) {
                sliced.add(statement);
                continue;
            }
            for (int i = 0; i <= edges.size(); i++) {
                String slice = MARK.matcher(statement)
                        .replaceAll((i == 0 ? "" : " AND $1 >= " + edges.get(i - 1))
                                + (i == edges.size() ? "" : " AND $1 < " + edges.get(i)));
                sliced.add(i == 0 ? slice : CREATION.matcher(slice).replaceFirst("INSERT INTO $1 "));
                sliced.add("CHECKPOINT");
            }
        }
        return Optional.of(sliced).filter(all -> all.size() > statements.size());
    }

    /** Where each slice but the first begins. */
    private static List<Long> edges(DuckSession session, TableName beside, String statement) throws SQLException {
        Matcher mark = SLICEABLE.matcher(statement);
        if (!mark.matches()) {
            return List.of();
        }
        List<Definitions.Definition> tables = session.definitions().list(session, beside.sibling(""));
        Function<Definitions.Definition, String> name = table -> DUCKDB.table(beside.sibling(table.name()));
        if (!mark.group(1).equals(Dialect.STORED_ROW)) {
            return tables.stream()
                    .filter(table ->
                            table.name().startsWith(Warehouse.STAGING_PREFIX) && statement.contains(name.apply(table)))
                    .flatMap(StagingTables::sliceStarts)
                    .sorted()
                    .skip(1)
                    .toList();
        }
        Optional<TableName> source = tables.stream()
                .filter(table -> statement.contains("FROM " + name.apply(table) + " AS t"))
                .map(table -> beside.sibling(table.name()))
                .findFirst();
        // A column of that name would be taken for the order.
        return source.isPresent()
                        && LargeRows.areIn(session)
                        && Column.find(session.definitions().columns(session, source.get()), "rowid")
                                .isEmpty()
                ? edgesByBytes(session, DUCKDB.table(source.get()))
                : List.of();
    }

    private static List<Long> edgesByBytes(DuckSession session, String table) throws SQLException {
        return session.select("""
                SELECT min(place) FROM (
                  SELECT place, sum(bytes) OVER (ORDER BY place) // %s AS slice FROM (
                    SELECT rowid AS place, strlen(concat(*COLUMNS(*))) AS bytes FROM %s))
                GROUP BY slice ORDER BY 1 OFFSET 1""".formatted(LargeRows.SLICE_BYTES, table), row -> row.getLong(1));
    }
}
