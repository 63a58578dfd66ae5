package dev.tidemark.internal.export.maintenance;

import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.migration.StoredTable;
import dev.tidemark.internal.table.sql.AdoptedRows;
import dev.tidemark.internal.table.sql.Adoption;
import dev.tidemark.internal.table.sql.ChangelogRows;
import dev.tidemark.internal.table.sql.StoredRows;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.state.Fingerprint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the rows of some documents in a table or a backup.
 *
 * @param keys in every spelling that a table may have them in
 */
record ErasureSql(ManagedTable managed, StoredTable table, Set<String> keys) {

    /** Empty if the table's rows go by something else than the export's key. */
    Optional<String> condition() {
        Fingerprint filledBy = table.filledBy();
        List<FieldPath> key = managed.export().key();
        List<String> spellings = new ArrayList<>();
        if (table.isChangelog() && key.isEmpty()) {
            spellings.add(new ChangelogRows(table.target()).key());
        } else if (table.has(OwnColumns.KEY)
                && (filledBy == null || filledBy.keyFields().equals(key))) {
            Adoption adoption = filledBy == null ? null : filledBy.adoption();
            spellings.add(
                    adoption == null
                            ? "t._key"
                            : rows(table.target(), adoption.key()).key());
        }
        if (table.isBackup() || filledBy == null) {
            byKeyColumns(key).ifPresent(spellings::add);
        }
        return Optional.of(spellings)
                .filter(known -> !known.isEmpty())
                .map(known -> known.stream().map(this::isAmongKeys).collect(joining(" OR ", "(", ")")));
    }

    /** Whether it has another tool's rows that nothing ties to a document. */
    boolean hasRowsWithoutKey() {
        Adoption adoption = table.filledBy() == null ? null : table.filledBy().adoption();
        return adoption != null && adoption.key().isEmpty();
    }

    String isAmongKeys(String expression) {
        return expression + keys.stream().map(table.target().dialect()::text).collect(joining(", ", " IN (", ")"));
    }

    /** As another tool's rows are read, whatever {@code _key} holds. */
    private Optional<String> byKeyColumns(List<FieldPath> key) {
        List<Adoption.OldColumn> columns = key.stream()
                .flatMap(field -> managed.fit(table.info().columns()).locate(table.map(), field).stream())
                .filter(chain -> chain.stream().noneMatch(Column::repeated))
                .map(Adoption.OldColumn::of)
                .filter(column -> column.type() == ColumnType.STRING || column.type() == ColumnType.INT64)
                .toList();
        Target target = table.target();
        Target withoutOwn =
                new Target(target.dialect(), target.name(), target.cursorType(), List.of(), target.filter());
        return key.isEmpty() || columns.size() < key.size()
                ? Optional.empty()
                : Optional.of(rows(withoutOwn, columns).key());
    }

    private static StoredRows rows(Target target, List<Adoption.OldColumn> key) {
        return new AdoptedRows(target, new Adoption(key, null, 1, null, null), null, List.of());
    }
}
