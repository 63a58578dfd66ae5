package dev.tidemark.internal.table.sql;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.spi.warehouse.Dialect;

/** Fills a changelog's time column in the rows that were written while the export did not name it. */
public record TimeColumnFill(Target target, FirebaseLayout.TimeColumn column) {
    private static final String DOCUMENT = "COALESCE(t." + Changelog.DATA + ", t." + Changelog.OLD_DATA + ")";
    private static final int MICROS = 1_000_000;

    /** In a table that is partitioned by the column, it reads only the partition of the nulls. */
    public String sql() {
        Dialect dialect = target.dialect();
        String name = dialect.name(column.name());
        String seconds = number("_seconds");
        String micros = dialect.tryCast("FLOOR(" + number("_nanoseconds") + " / 1000)", ColumnType.INT64);
        String time = "CASE WHEN " + seconds + " BETWEEN " + Times.LEAST_MICROS / MICROS + " AND "
                + Times.GREATEST_MICROS / MICROS
                + " THEN " + dialect.timeOfMicros(seconds + " * " + MICROS + " + " + micros)
                + " ELSE "
                + dialect.tryCast(dialect.jsonScalar(DOCUMENT, column.field().segments()), ColumnType.TIMESTAMP)
                + " END";
        return "UPDATE " + dialect.table(target.name()) + " AS t SET " + name + " = "
                + dialect.tryCast(time, column.type()) + "\nWHERE t." + name + " IS NULL AND " + time + " IS NOT NULL";
    }

    private String number(String part) {
        return target.dialect()
                .tryCast(
                        target.dialect()
                                .jsonScalar(DOCUMENT, column.field().child(part).segments()),
                        ColumnType.INT64);
    }
}
