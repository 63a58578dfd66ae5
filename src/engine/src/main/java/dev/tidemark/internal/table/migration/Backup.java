package dev.tidemark.internal.table.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.internal.schema.Field;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.table.TableLayout;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.State;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/**
 * What a backup's description tells of its rows, since a backup has no state of its own.
 *
 * @param columns only those that lead to a nested column with a name of its own, which DuckDB cannot describe
 */
public record Backup(Fingerprint export, Schema columns) {
    private static final String MARK = "Kept by Tidemark, and filled under: ";
    private static final int LONGEST = 16_000;

    /** Marks a table that a reload has just moved aside, if the state before that reload was about it. */
    public static void mark(Warehouse warehouse, TableName backup, State before) {
        Fingerprint export = before.export();
        warehouse
                .describe(backup)
                .filter(info -> export != null
                        && TableLayout.isIn(export, info.columns())
                        && read(info).isEmpty())
                .ifPresent(info -> warehouse.describeAs(
                        backup,
                        new Backup(
                                        requireNonNull(export),
                                        new Schema(renamed(before.columns().fields(), true)))
                                .describing(info)));
    }

    /** Marks the table that is to take a backup's place, so that these masks are not applied again. */
    public static void masked(Warehouse warehouse, TableName successor, StoredTable backup, Fingerprint stated) {
        Fingerprint before = requireNonNullElse(backup.filledBy(), stated);
        warehouse.describeAs(
                successor, new Backup(before.withMasksOfBoth(stated), backup.map()).describing(backup.info()));
    }

    /** Anyone may edit a description, so one that cannot be read is as good as none. */
    public static Optional<Backup> read(TableInfo info) {
        int start = info.description().indexOf(MARK);
        try {
            return start < 0
                    ? Optional.empty()
                    : Optional.of(Json.read(info.description().substring(start + MARK.length()), Backup.class));
        } catch (UncheckedIOException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** After whatever else the table's description says, if there is room. */
    private String describing(TableInfo info) {
        int start = info.description().indexOf(MARK);
        String others = (start < 0 ? info.description() : info.description().substring(0, start)).strip();
        String whole = (others + "\n\n" + MARK + Json.write(this)).strip();
        return whole.length() <= LONGEST ? whole : others;
    }

    private static List<Field> renamed(List<Field> fields, boolean topLevel) {
        return fields.stream()
                .map(field -> new Field(
                        field.source(),
                        field.name(),
                        field.type(),
                        field.repeated(),
                        false,
                        0,
                        renamed(field.fields(), false)))
                .filter(field ->
                        !field.fields().isEmpty() || (!topLevel && !field.name().equals(field.source())))
                .toList();
    }
}
