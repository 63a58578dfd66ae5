package dev.tidemark.internal.table.retain;

import com.google.common.collect.Comparators;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.settings.Retention;
import dev.tidemark.internal.settings.Units;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.Rows;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When the table is pruned next. It is two columns of the state row, so that every machine reads it for free. */
record Appointment(Warehouse warehouse, TableName state, Retention retention) {
    private static final Column SETTINGS = Column.of("retain", ColumnType.STRING);
    private static final Column DUE = Column.of("prune_at", ColumnType.TIMESTAMP);
    private static final int PRUNINGS_IN_A_PERIOD = 10;
    private static final Duration LEAST_BILLED_INTERVAL = Duration.ofHours(1);

    /** Pruning rewrites the table, so values stay a little longer than their period to let it be rare. */
    Duration interval() {
        Duration share = retention.shortest().orElseThrow().dividedBy(PRUNINGS_IN_A_PERIOD);
        return warehouse.bills() ? Comparators.max(share, LEAST_BILLED_INTERVAL) : share;
    }

    /** Long ago if the settings are new. */
    Instant due() {
        Rows row = warehouse.head(state, 1);
        return settings().equals(cell(row, SETTINGS)) && cell(row, DUE) instanceof Instant due ? due : Instant.EPOCH;
    }

    void prepare() {
        warehouse.addColumns(state, List.of(SETTINGS, DUE));
    }

    String movedTo(Instant due) {
        Dialect dialect = warehouse.dialect();
        return "UPDATE " + dialect.table(state) + " SET " + SETTINGS.name() + " = " + dialect.text(settings()) + ", "
                + DUE.name() + " = " + dialect.time(due, DUE.type()) + " WHERE TRUE";
    }

    private String settings() {
        return "history " + written(retention.history()) + ", deleted " + written(retention.deleted());
    }

    private static String written(@Nullable Duration period) {
        return period == null ? "for ever" : Units.writeDuration(period);
    }

    private static @Nullable Object cell(Rows row, Column column) {
        int index = row.columns().indexOf(column.name());
        return index < 0 || row.values().isEmpty() ? null : row.values().get(0).get(index);
    }
}
