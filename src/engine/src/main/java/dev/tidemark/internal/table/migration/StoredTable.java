package dev.tidemark.internal.table.migration;

import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableLayout;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.state.Fingerprint;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The export's table or one of its backups, with what is known of its rows.
 *
 * @param filledBy null for another tool's table, and for a backup that an earlier release made
 * @param map the fields that runs fill, or filled
 */
public record StoredTable(
        TableName name,
        TableInfo info,
        Target target,
        @Nullable Fingerprint filledBy,
        Schema map,
        boolean isBackup) {

    /** Empty if it does not exist. */
    public static Optional<StoredTable> own(ManagedTable table, Baseline found) {
        Fingerprint export = found.state().export();
        boolean known = export != null && TableLayout.isIn(export, found.columns());
        return Optional.ofNullable(found.table())
                .map(info -> new StoredTable(
                        table.name(),
                        info,
                        table.target(table.name(), info),
                        known ? export : null,
                        known ? found.state().columns() : Schema.EMPTY,
                        false));
    }

    public static List<StoredTable> backups(ManagedTable table) {
        return table.backups().stream()
                .flatMap(name -> table.warehouse().describe(name).map(info -> backup(table, name, info)).stream())
                .toList();
    }

    public StoredTable asBackup() {
        return new StoredTable(name, info, target, filledBy, map, true);
    }

    /** Whether it is in the Firebase extension's layout, which a backup may be though the export no longer is. */
    public boolean isChangelog() {
        return !has(OwnColumns.KEY) && Changelog.isIn(info.columns());
    }

    public boolean has(String column) {
        return Column.find(info.columns(), column).isPresent();
    }

    /** Those that hold a document's fields one by one. */
    List<Column> dataColumns() {
        return info.columns().stream()
                .filter(column ->
                        isChangelog() ? !Changelog.contains(column.name()) : !OwnColumns.contains(column.name()))
                .toList();
    }

    /** Those that hold any fields, as JSON. */
    List<String> jsonColumns() {
        return (isChangelog() ? Stream.of(Changelog.DATA, Changelog.OLD_DATA) : Stream.of(OwnColumns.EXTRA))
                .filter(this::has)
                .toList();
    }

    private static StoredTable backup(ManagedTable table, TableName name, TableInfo info) {

        Optional<Backup> mark = Backup.read(info);
        return new StoredTable(
                name,
                info,
                table.target(name, info),
                mark.map(Backup::export).orElse(null),
                mark.map(Backup::columns).orElse(Schema.EMPTY),
                true);
    }
}
