package dev.tidemark.internal.table.state;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.Code;
import dev.tidemark.api.Verdict;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Json;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and creates {@code _tidemark_T}. Reading it is free. Only a fenced transaction and {@link FollowerState} change its row. */
public final class StateTable {
    private static final List<Column> RUN_COLUMNS = List.of(
            Column.of("source_position", ColumnType.STRING),
            Column.of("verdict", ColumnType.STRING),
            Column.of("rewound", ColumnType.INT64));
    /** @param verdict of the last run, which may be a later one that had nothing to publish */
    public record LastPublish(
            String runId, Instant at, long rows, @Nullable Verdict verdict) {}

    private final Warehouse warehouse;
    private final Dialect dialect;
    private final TableName name;

    public StateTable(Warehouse warehouse) {
        this.warehouse = warehouse;
        this.dialect = warehouse.dialect();
        this.name = warehouse.work("_tidemark_" + warehouse.target().table());
    }

    public TableName name() {
        return name;
    }

    public State read() {
        return read((row, state) -> Optional.of(state)).orElse(State.NONE);
    }

    /** Of the last run or repair, on whatever machine. */
    public Optional<LastPublish> lastPublish() {
        return read((row, state) -> row.publishedAt()
                .map(at -> new LastPublish(
                        state.runId(),
                        at,
                        state.receipts().get(0).published(),
                        state.checkpoint().verdict())));
    }

    /** Gives the table the columns that a run's publish sets. */
    public void prepare(State found) {
        if (found.runId().isEmpty()) {
            create();
        }
        warehouse.addColumns(
                name, found.following() == null ? RUN_COLUMNS : Column.union(RUN_COLUMNS, FollowerState.COLUMNS));
        warehouse.retain(name);
    }

    /** Whether {@link #note} can hold this checkpoint. */
    public static boolean canNote(State state, Checkpoint checkpoint) {
        return !state.runId().isEmpty() && Note.write(state, checkpoint).isPresent();
    }

    /** Saves a checkpoint without a job or a transaction. */
    public void note(State state, Checkpoint checkpoint) {
        Note.write(state, checkpoint).ifPresent(text -> {
            warehouse.describeAs(name, text);
            // No fence guards a description, and an erasure may have come since the state was read.
            dropVoidNote(read());
        });
    }

    /** A note that no longer counts can still hold names, which may since have been masked or erased. */
    public void dropVoidNote(State present) {
        warehouse
                .describe(name)
                .filter(table -> Note.isVoid(table.description(), present.runId()))
                .ifPresent(table -> warehouse.describeAs(name, Note.BLANK));
    }

    public FollowerState follower() {
        return new FollowerState(warehouse, name);
    }

    private <T> Optional<T> read(BiFunction<StateRow, State, Optional<T>> wanted) {
        return warehouse.describe(name).flatMap(table -> {
            try {
                StateRow row = new StateRow(warehouse.head(name, 2));
                Json.requireFormat(row.format(), State.FORMAT, "The state in " + name);
                return wanted.apply(row, row.state(table.description()));
            } catch (UncheckedIOException | IllegalArgumentException e) {
                throw StateCode.STATE_DAMAGED.needsFix(
                        name + " does not hold the one row of state that Tidemark wrote.",
                        "Drop that table. The next run then compares the whole source with " + warehouse.target()
                                + " and repeats no row.",
                        e);
            }
        });
    }

    /** One statement makes the table and its row, so two first runs cannot make two rows. */
    private void create() {
        warehouse.execute("CREATE TABLE IF NOT EXISTS " + dialect.table(name) + " AS SELECT "
                + typed(Integer.toString(State.FORMAT), ColumnType.INT64) + " AS format_version, "
                + Stream.of("run_id", "watermark", "export", "column_map", "last_run")
                        .map(column -> typed("''", ColumnType.STRING) + " AS " + column + ", ")
                        .collect(joining())
                + typed("0", ColumnType.INT64) + " AS published, " + typed("0", ColumnType.INT64) + " AS extra, "
                + typed("NULL", ColumnType.TIMESTAMP) + " AS published_at"
                + RUN_COLUMNS.stream()
                        .map(column -> ", " + typed("NULL", column.type()) + " AS " + column.name())
                        .collect(joining()));
    }

    private String typed(String value, ColumnType type) {
        return "CAST(" + value + " AS " + dialect.type(type) + ")";
    }

    private enum StateCode implements Code {
        STATE_DAMAGED
    }
}
