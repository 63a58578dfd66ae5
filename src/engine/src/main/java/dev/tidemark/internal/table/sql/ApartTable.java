package dev.tidemark.internal.table.sql;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.util.List;

/**
 * The documents in which a table differs from its source on purpose: those that have no row, and those that are gone
 * though their row stays. With these, its count can equal the source's. If the list is lost or out of date, the counts
 * differ, and the documents are read and listed again.
 */
public record ApartTable(Dialect dialect, TableName name) {
    public static List<Column> columns(ColumnType cursorType) {
        return List.of(
                Column.of(OwnColumns.KEY, ColumnType.STRING),
                Column.of(OwnColumns.ID, ColumnType.STRING),
                Column.of(OwnColumns.CURSOR, cursorType),
                Column.of(OwnColumns.READ_AT, ColumnType.TIMESTAMP),
                Column.of("fate", ColumnType.STRING));
    }

    public List<String> replaceWith(Fates fates) {
        return List.of(
                "DELETE FROM " + dialect.table(name) + " WHERE TRUE",
                "INSERT INTO " + dialect.table(name)
                        + " (_key, _id, _cursor, _read_at, fate)\nSELECT f._key, f._id, f._cursor, f._read_at, f.fate FROM "
                        + fates.apart());
    }
}
