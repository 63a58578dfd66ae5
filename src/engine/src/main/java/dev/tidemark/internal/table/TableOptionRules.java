package dev.tidemark.internal.table;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.warehouse.TableOptions;
import dev.tidemark.internal.support.Words;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How a new table is partitioned and clustered. */
public final class TableOptionRules {
    static final Set<ColumnType> PARTITION_TYPES =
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
        }
        TableOptions usual = TableLayout.of(export).defaultOptions();
        return new TableOptions(
                table.partition() != null ? table.partition() : usual.partition(),
                requireNonNullElse(table.cluster(), usual.cluster()));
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
        return Optional.of(CommonCode.INVALID_SETTING.needsFix(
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
