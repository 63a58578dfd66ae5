package dev.tidemark.internal.table.sql;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to read the rows that another tool wrote, which have nothing in Tidemark's columns. Stored in the state.
 *
 * @param key the columns of the key fields; empty when old rows cannot be told apart
 * @param cursor the column of the cursor, if the table has one
 * @param unit positions per number in that column, if it is INT64
 * @param floor without a key: the adopted watermark, at or before which no document is ever exported
 * @param clock without a key: the clock at adoption, if some old rows were dated after it
 */
public record Adoption(
        List<OldColumn> key,
        @Nullable OldColumn cursor,
        long unit,
        @Nullable Long floor,
        @Nullable Long clock) {

    /** @param path the names from the top-level column down */
    public record OldColumn(List<String> path, ColumnType type) {
        public static OldColumn of(List<Column> chain) {
            return new OldColumn(
                    chain.stream().map(Column::name).toList(),
                    chain.get(chain.size() - 1).type());
        }
    }
}
