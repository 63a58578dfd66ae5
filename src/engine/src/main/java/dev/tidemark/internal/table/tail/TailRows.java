package dev.tidemark.internal.table.tail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.primitives.Bytes;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.support.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A range of a tail's rows, as SQL reads it. A tail has the columns of a staging table, and two more: each row's offset
 * in its stream, and the listener's position. A row with a position has nothing else, and says that every change up to
 * there came before it.
 *
 * @param until empty for all from the first offset on
 */
public record TailRows(TableName name, List<Column> columns, long from, OptionalLong until) {
    static final String POSITION = "_tidemark_position";
    static final String OFFSET = "_tidemark_offset";
    private static final int OFFSET_BITS = 40;
    private static final int TIME_DIGITS = 19;

    public static List<Column> columnsFor(List<Column> staging) {
        return Column.union(
                staging, List.of(Column.of(OFFSET, ColumnType.INT64), Column.of(POSITION, ColumnType.STRING)));
    }

    /** @param line a JSON object with at least one field */
    public static byte[] atOffset(long offset, byte[] line) {
        return Bytes.concat(
                ("{\"" + OFFSET + "\":" + offset + ",").getBytes(UTF_8), Arrays.copyOfRange(line, 1, line.length));
    }

    /** The time comes first, so that the greatest text is the latest position. */
    public static byte[] marker(FeedPosition position) {
        String time = Strings.padStart(Long.toString(Times.micros(position.time())), TIME_DIGITS, '0');
        return Json.write(Map.of(POSITION, time + position.token())).getBytes(UTF_8);
    }

    static FeedPosition position(String marker) {
        return new FeedPosition(
                Times.ofMicros(Long.parseLong(marker.substring(0, TIME_DIGITS))), marker.substring(TIME_DIGITS));
    }

    boolean isEmpty() {
        return until.equals(OptionalLong.of(from));
    }

    boolean has(String column) {
        return Column.find(columns, column).isPresent();
    }

    /** Of row {@code r}. A column that came after the tail is null. */
    String cell(Dialect dialect, String column) {
        return has(column) ? "r." + dialect.name(column) : "NULL";
    }

    /** The rows {@code r}, with a WHERE. */
    String rows(Dialect dialect) {
        return dialect.table(name) + " AS r WHERE r." + OFFSET + " >= " + from
                + (until.isPresent() ? " AND r." + OFFSET + " < " + until.getAsLong() : "");
    }

    /** The same without the positions. */
    String changeRows(Dialect dialect) {
        return rows(dialect) + " AND r._key IS NOT NULL";
    }

    /**
     * The changes as a staging table would have them.
     *
     * @param rank among the tails that are read together, oldest first
     */
    String changes(Dialect dialect, List<String> names, int rank) {
        return "SELECT "
                + names.stream()
                        .map(column -> cell(dialect, column) + " AS " + dialect.name(column))
                        .collect(joining(", "))
                + ", " + ((long) rank << OFFSET_BITS) + " + r." + OFFSET + " AS " + OwnColumns.ORDER + " FROM "
                + changeRows(dialect);
    }
}
