package dev.tidemark.internal.spi.warehouse;

import static dev.tidemark.internal.document.ColumnType.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Expressions that the engine writes alike for every warehouse. */
public abstract class SqlContract extends WarehouseFixture {
    @Test
    void aTimeBecomesMicrosecondsAndBack() {
        Dialect dialect = warehouse.dialect();
        String time = dialect.time(Instant.parse("1969-12-31T23:59:59.000001Z"), ColumnType.TIMESTAMP);
        assertThat(values("SELECT " + dialect.microsOfTime(time))).containsExactly(-999_999L);
        assertThat(values("SELECT " + dialect.microsOfTime(dialect.timeOfMicros("1790000000000001"))))
                .containsExactly(1790000000000001L);
    }

    @Test
    void pathsAreCutAndOrderedByTheirBytes() {
        Dialect dialect = warehouse.dialect();
        createStaging(N, Column.of("s", STRING));
        fillStaging(
                "{'n':7,'s':'a-b/c'}",
                "{'n':-7,'s':'a/b\\u0001'}",
                "{'n':2,'s':'😀'}",
                "{'n':3,'s':'\\uFF21/x'}",
                "{'n':4,'s':'/'}");
        String path = "REPLACE(REPLACE(s, " + dialect.text("\1") + ", " + dialect.text("\1\2") + "), '/', "
                + dialect.text("\0") + ")";

        Rows rows = warehouse.query(
                "SELECT " + path + " AS path, REGEXP_EXTRACT(s, '^[^/]*') AS head, MOD(n, 3) AS rest,"
                        + " MAX(n) OVER () AS most FROM " + sql(staging) + " ORDER BY path",
                10);

        assertThat(rows.values())
                .containsExactly(
                        List.of("\0", "", 1L, 7L),
                        List.of("a\0b\1\2", "a", -1L, 7L),
                        List.of("a-b\0c", "a-b", 1L, 7L),
                        List.of("\uFF21\0x", "\uFF21", 0L, 7L),
                        List.of("😀", "😀", 2L, 7L));
    }

    @Test
    void aSearchTreeOfTwoThousandRangesIsOneExpression() {
        createStaging(Column.of("s", STRING));
        fillStaging("{'s':'k10000'}", "{'s':'k11234x'}", "{'s':'z'}");
        assertThat(values("SELECT " + searchTree(0, 2048) + " AS part FROM " + sql(staging)
                        + " GROUP BY part ORDER BY part"))
                .containsExactly(0L, 1234L, 2047L);
    }

    private String searchTree(int from, int to) {
        int middle = (from + to) / 2;
        return to - from == 1
                ? Integer.toString(from)
                : "CASE WHEN s < " + warehouse.dialect().text("k" + (10_000 + middle)) + " THEN "
                        + searchTree(from, middle) + " ELSE " + searchTree(middle, to) + " END";
    }
}
