package dev.tidemark.internal.export;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Changelog;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FirebaseLayout;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.spi.warehouse.TableOptions;
import dev.tidemark.internal.support.Words;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a new table is partitioned and clustered. */
public final class TableOptionRules {
    private static final Set<ColumnType> PARTITION_TYPES =
            EnumSet.of(ColumnType.TIMESTAMP, ColumnType.DATETIME, ColumnType.DATE);
    private static final Set<ColumnType> CLUSTER_TYPES = EnumSet.complementOf(EnumSet.of(
            ColumnType.FLOAT64,
            ColumnType.TIME,
            ColumnType.BYTES,
            ColumnType.JSON,
            ColumnType.RECORD,
            ColumnType.OTHER));

    private TableOptionRules() {}

    public static TableOptions of(Export export) {
        Destination table = export.destination();
        if (!table.hasPartitions()) {
            return new TableOptions(null, List.of());
        } else if (export.firebase() != null) {

            return new TableOptions(
                    table.partition(), requireNonNullElse(table.cluster(), List.of(sought(export.firebase()))));
        } else if (table.mode() != Destination.Mode.APPEND) {
            return new TableOptions(table.partition(), requireNonNullElse(table.cluster(), List.of(OwnColumns.KEY)));
        }
        return new TableOptions(
                requireNonNullElse(table.partition(), new Destination.Partitioning(OwnColumns.INSERTED_AT, "DAY")),
                requireNonNullElse(table.cluster(), List.of(OwnColumns.CURSOR, OwnColumns.KEY)));
    }

    /** A flush looks up each document's previous row in a changelog, or else reads only its newest rows. */
    public static String sought(FirebaseLayout layout) {
        return layout.oldData() ? Changelog.DOCUMENT_NAME : Changelog.TIMESTAMP;
    }

    /**
     * Whether every flush has to read through a changelog. Only its partitions and its first cluster column narrow a read.
     *
     * @param table null to judge the one that would be made
     */
    public static boolean hindersFlushes(Export export, @Nullable TableInfo table) {
        FirebaseLayout changelog = export.firebase();
        if (changelog == null) {
            return false;
        }
        TableOptions planned = of(export);
        List<String> names = table != null
                ? table.layoutColumns()
                : Stream.concat(
                                Stream.ofNullable(planned.partition()).map(Destination.Partitioning::column),
                                planned.cluster().stream())
                        .toList();
        List<Column> columns = table != null ? table.columns() : Changelog.columns(changelog);
        boolean partitioned = !names.isEmpty()
                && Column.find(columns, names.get(0))
                        .filter(first -> PARTITION_TYPES.contains(first.type()))
                        .isPresent();
        return names.stream().limit(partitioned ? 2 : 1).noneMatch(sought(changelog)::equalsIgnoreCase);
    }

    /** Why a table of these columns cannot have the layout, if it cannot. */
    public static Optional<TidemarkException> objection(TableOptions layout, List<Column> columns) {
        return Stream.concat(
                        Stream.ofNullable(layout.partition())
                                .map(partition -> objection("partition", partition.column(), PARTITION_TYPES, columns)),
                        layout.cluster().stream().map(name -> objection("cluster", name, CLUSTER_TYPES, columns)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static Optional<TidemarkException> objection(
            String setting, String name, Set<ColumnType> types, List<Column> columns) {
        List<Column> usable = columns.stream()
                .filter(column -> types.contains(column.type()) && !column.repeated())
                .toList();
        if (Column.find(usable, name).isPresent()) {
            return Optional.empty();
        }
        Optional<Column> column = Column.find(columns, name);
        return Optional.of(TidemarkException.needsFix(
                "destination." + setting + " names " + name
                        + column.map(found -> ", whose type " + (found.repeated() ? "REPEATED " : "") + found.type()
                                        + " does not allow that.")
                                .orElse(", which is no top-level column."),
                column.isPresent()
                        ? "Choose another column, or give the field one of these types under fields.types: " + types
                                + "."
                        : "The nearest that would do is "
                                + Words.nearest(name, Lists.transform(usable, Column::name))
                                        .orElseThrow() + "."));
    }
}
