package dev.tidemark.internal.table.sql;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import java.util.List;

/**
 * The keys that flushes have removed from a table of live keys. A run may have read such a document just before, and would
 * otherwise bring it back. Its publish empties the list, since the fence outdates all else that was read until then.
 */
public record Removals(Dialect dialect, TableName name) {
    public static final List<Column> COLUMNS =
            List.of(Column.of(OwnColumns.KEY, ColumnType.STRING), Column.of(OwnColumns.READ_AT, ColumnType.TIMESTAMP));

    String latest() {
        return "SELECT r._key, MAX(r._read_at) AS _read_at FROM " + dialect.table(name) + " AS r GROUP BY r._key";
    }

    String addFrom(String stagingTable) {
        return "INSERT INTO " + dialect.table(name) + " (_key, _read_at) SELECT r._key, r._read_at FROM " + stagingTable
                + " AS r WHERE r._deleted";
    }

    String clear() {
        return "DELETE FROM " + dialect.table(name) + " WHERE TRUE";
    }
}
