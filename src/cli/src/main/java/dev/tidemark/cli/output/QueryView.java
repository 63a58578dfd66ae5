package dev.tidemark.cli.output;

import dev.tidemark.workbench.operations.QueryResult;
import dev.tidemark.workbench.text.JsonLines;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query's rows as a table or, where that would be wider than the terminal, one below the other. */
public final class QueryView {
    private QueryView() {}

    public static List<Line> lines(QueryResult result, int width) {
        Table table = new Table(result.columns().toArray(String[]::new))
                .alignRight(IntStream.range(0, result.columns().size())
                        .filter(column -> result.rows().stream().anyMatch(row -> row.get(column) instanceof Number))
                        .boxed()
                        .toArray(Integer[]::new));
        result.rows().forEach(row -> table.row(row.stream().map(QueryView::cell).toArray(Line[]::new)));
        List<Line> lines = table.lines();
        return lines.stream().allMatch(line -> line.width() <= width) ? lines : stacked(result);
    }

    private static List<Line> stacked(QueryResult result) {
        Table table = new Table();
        for (int row = 0; row < result.rows().size(); row++) {
            table.row(Line.of(Line.Style.STRONG, "Row " + (row + 1)), Line.EMPTY);
            for (int column = 0; column < result.columns().size(); column++) {
                table.row(
                        Line.of(Line.Style.FAINT, "  " + result.columns().get(column)),
                        cell(result.rows().get(row).get(column)));
            }
        }
        return table.lines();
    }

    private static Line cell(@Nullable Object value) {
        if (value == null) {
            return Line.of(Line.Style.FAINT, "NULL");
        } else if (value instanceof List || value instanceof Map) {
            return Line.of(JsonLines.value(value).toString());
        } else if (value instanceof Double number && Math.abs(number) >= 1 && Math.abs(number) < 1e15) {
            return Line.of(BigDecimal.valueOf(number).toPlainString());
        }
        return Line.of(
                value instanceof BigDecimal number
                        ? number.toPlainString()
                        : value.equals("") ? "\"\"" : value.toString());
    }
}
