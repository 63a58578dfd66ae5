package dev.tidemark.internal.table.state;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.RunIds;
import java.util.List;
import java.util.stream.Stream;

/**
 * The changes to the state row that concern a follower and write no row of the table. Each is one statement whose
 * condition is its fence, so only the state afterwards tells whether it was made.
 */
public record FollowerState(Warehouse warehouse, TableName name) {
    static final List<Column> COLUMNS = List.of(
            Column.of("follower", ColumnType.STRING),
            Column.of("followed_until", ColumnType.TIMESTAMP),
            Column.of("feed_position", ColumnType.STRING),
            Column.of("flush_id", ColumnType.STRING),
            Column.of("flush_read_at", ColumnType.TIMESTAMP),
            Column.of("flushed", ColumnType.INT64),
            Column.of("flushed_at", ColumnType.TIMESTAMP),
            Column.of("tails_id", ColumnType.STRING),
            Column.of("tails", ColumnType.STRING),
            Column.of("old_flush", ColumnType.BOOL));

    /**
     * Makes this follower the only one that may flush or start a tail. The row gets a follower's columns when it first has one.
     *
     * @param setsFlush the export states its {@code flush}, so that the default of format 1 no longer holds for the table
     */
    public void claim(String follower, FeedPosition ifNone, boolean setsFlush) {
        Dialect dialect = warehouse.dialect();
        warehouse.addColumns(name, COLUMNS);
        update(
                "format_version = " + State.FORMAT + ", follower = " + dialect.text(follower)
                        + ", old_flush = " + (setsFlush ? "FALSE" : "COALESCE(old_flush, follower IS NOT NULL)")
                        + ", tails = CASE WHEN follower != '' THEN tails END"
                        + ", feed_position = CASE WHEN followed_until IS NULL THEN " + dialect.text(ifNone.token())
                        + " ELSE feed_position END, followed_until = COALESCE(followed_until, "
                        + dialect.time(ifNone.time(), ColumnType.TIMESTAMP) + ")",
                "TRUE");
    }

    /** For a time in which nothing changed. */
    public void advance(String follower, FeedPosition position) {
        Dialect dialect = warehouse.dialect();
        update(StateChange.following(dialect, position), "follower = " + dialect.text(follower));
    }

    /** @param columns the column map that the tail's rows are encoded by */
    public void list(State found, Tail tail, Schema columns) {
        Dialect dialect = warehouse.dialect();
        Tails more = Tails.of(
                Stream.concat(found.tails().all().stream(), Stream.of(tail)).toList());
        update(
                more.assignments(dialect)
                        + (columns.equals(found.columns())
                                ? ""
                                : ", column_map = " + dialect.text(PackedJson.write(columns))),
                fence(found));
    }

    /** For tails that held no change. */
    public void pass(State found, Tails left, FeedPosition position) {
        Dialect dialect = warehouse.dialect();
        update(left.assignments(dialect) + ", " + StateChange.following(dialect, position), fence(found));
    }

    /** Gives up every tail. The position stays before them, and the follower has to listen again from there. */
    public void dismiss(State found) {
        update(Tails.of(List.of()).assignments(warehouse.dialect()) + ", follower = ''", fence(found));
    }

    private String fence(State found) {
        Dialect dialect = warehouse.dialect();
        return StateChange.sameFlush(dialect, found) + " AND "
                + requireNonNull(found.following()).tails().fence(dialect);
    }

    private void update(String assignments, String condition) {
        warehouse.transact(
                "tidemark_" + RunIds.next() + "_follower",
                List.of("UPDATE " + warehouse.dialect().table(name) + " SET " + assignments + " WHERE " + condition));
    }
}
