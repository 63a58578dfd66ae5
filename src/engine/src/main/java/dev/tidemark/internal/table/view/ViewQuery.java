package dev.tidemark.internal.table.view;

import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.spi.warehouse.Dialect;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A view whose columns have yet to get distinct names.
 *
 * @param suffix of its name
 * @param about starts its description
 * @param from all that follows the select list
 */
record ViewQuery(String suffix, String about, List<Output> outputs, String from) {
    /**
     * @param name the one that it would like
     * @param column the names from the table's top level down to the column that it shows; empty if the view adds it
     */
    record Output(String expression, String name, List<String> column) {
        static Output added(String expression, String name) {
            return new Output(expression, name, List.of());
        }

        /** What people know it by. */
        String origin() {
            return column.isEmpty() ? "the view's own " + name : String.join(".", column);
        }
    }

    /** @param names one for each output */
    String sql(Dialect dialect, List<String> names) {
        return IntStream.range(0, outputs.size())
                .mapToObj(i -> outputs.get(i).expression() + " AS " + dialect.name(names.get(i)))
                .collect(joining(",\n  ", "SELECT ", "\nFROM " + from));
    }
}
