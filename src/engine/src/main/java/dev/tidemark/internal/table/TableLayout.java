package dev.tidemark.internal.table;

import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.schema.TableFit;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.TableOptions;
import dev.tidemark.internal.table.sql.Adoption;
import dev.tidemark.internal.table.sql.ChangelogRows;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.sql.WriteMode;
import dev.tidemark.internal.table.state.Fingerprint;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Which columns a table has, and what follows from that. */
public sealed interface TableLayout permits TypedLayout, ChangelogLayout {
    static TableLayout of(Export export) {
        FirebaseLayout firebase = export.firebase();
        return firebase == null ? new TypedLayout(export) : new ChangelogLayout(export, firebase);
    }

    /** Whether the table still has the layout that it was filled in. */
    static boolean isIn(Fingerprint filledBy, List<Column> table) {
        return filledBy.layout() == null ? TypedLayout.hasOwnColumns(table) : Changelog.isIn(table);
    }

    /** The rows of a table in whichever layout it has. Empty if it has neither, as another tool's table. */
    static Optional<StoredRows> rowsIn(Target target) {
        if (TypedLayout.hasOwnColumns(target.columns())) {
            return Optional.of(new StoredRows.Own(target));
        }
        return Changelog.isIn(target.columns()) ? Optional.of(new ChangelogRows(target)) : Optional.empty();
    }

    /** Those of a new table. */
    List<Column> columns(Schema schema, @Nullable Cursor cursor);

    /** The top-level columns that a new table cannot leave empty. */
    Set<String> required();

    /** Whether a column of the staging table goes on into the table. */
    boolean takes(String column);

    /** The partitions and clusters of a new table, where the export names none. */
    TableOptions defaultOptions();

    Schema knownColumns(Baseline found, TableFit fit);

    /** Refuses an existing table that cannot be written to in this layout. */
    void requireFit(TableName name, Baseline found, @Nullable Cursor cursor);

    /** Whether the table can be compared with its source before Tidemark has published to it. */
    boolean isComparable(List<Column> table);

    /** Whether rows have a cursor. Then those of another tool have to be adopted, and a table can have an origin. */
    boolean storesCursor();

    /** Whether another tool made the table's columns, or all of a changelog's rows. */
    boolean isForeign(Baseline found, @Nullable Adoption adoption);

    /** Makes what is staged of a masked row. It is for one thread. */
    BiFunction<Row, Changelog.Operation, Row> shaper();

    /** The document in a row that the {@link #shaper} made. */
    Value document(Row shaped);

    /** What the table's key has before a document's name. */
    String keyRoot();

    StoredRows rows(Target target);

    WriteMode appending();

    /** The statements that bring rows which were written under those settings in line with today's. */
    default List<String> catchUp(Target target, Fingerprint filledBy) {
        return List.of();
    }

    /** The name of the view of each key's newest row. */
    String viewName(String table);

    /** Whether another tool's view of that name shows Tidemark's rows too. */
    boolean sharesView();

    /** An ORDER BY for people. */
    String newestFirst(Dialect dialect);

    /** Whether a write that created a document is stored otherwise than one that edited it. */
    boolean tellsCreations();

    /** Whether every publish reads the data of the table's earlier rows. */
    boolean readsOldData();
}
