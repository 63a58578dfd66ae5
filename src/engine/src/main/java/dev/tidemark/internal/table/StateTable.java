package dev.tidemark.internal.table;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.Rows;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Json;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and creates {@code _tidemark_T}. Only a publish and a follower's claim change it. */
public final class StateTable {
    private static final List<Column> FOLLOWER_COLUMNS = List.of(
            Column.of("follower", ColumnType.STRING),
            Column.of("followed_until", ColumnType.TIMESTAMP),
            Column.of("flush_id", ColumnType.STRING),
            Column.of("flush_read_at", ColumnType.TIMESTAMP),
            Column.of("flushed", ColumnType.INT64),
            Column.of("flushed_at", ColumnType.TIMESTAMP));

    public record LastPublish(String runId, Instant at, long rows) {}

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
        if (warehouse.describe(name).isEmpty()) {
            return State.NONE;
        }
        Map<String, Object> row = row();
        try {
            return text(row, "run_id").isEmpty() ? State.NONE : parse(row);
        } catch (UncheckedIOException | IllegalArgumentException e) {
            throw damaged(e);
        }
    }

    /** Of the last run or repair, on whatever machine. */
    public Optional<LastPublish> lastPublish() {
        return warehouse
                .describe(name)
                .map(table -> row())
                .flatMap(row -> time(row, "published_at")
                        .map(at -> new LastPublish(text(row, "run_id"), at, number(row, "published"))));
    }

    private Map<String, Object> row() {
        Rows rows = warehouse.query("SELECT * FROM " + dialect.table(name), 2);
        if (rows.values().size() != 1) {
            throw damaged(null);
        }
        Map<String, Object> row = new HashMap<>();
        for (int i = 0; i < rows.columns().size(); i++) {
            row.put(
                    rows.columns().get(i),
                    requireNonNullElse(rows.values().get(0).get(i), ""));
        }
        Json.requireFormat(number(row, "format_version"), State.FORMAT, "The state in " + name);
        return row;
    }

    /** One statement makes the table and its row, so two first runs cannot make two rows. */
    public void create() {
        warehouse.execute("CREATE TABLE IF NOT EXISTS " + dialect.table(name) + " AS SELECT "
                + typed(Integer.toString(State.FORMAT), ColumnType.INT64) + " AS format_version, "
                + Stream.of("run_id", "watermark", "export", "column_map", "last_run")
                        .map(column -> typed("''", ColumnType.STRING) + " AS " + column + ", ")
                        .collect(joining())
                + typed("0", ColumnType.INT64) + " AS published, " + typed("0", ColumnType.INT64) + " AS extra, "
                + typed("NULL", ColumnType.TIMESTAMP) + " AS published_at");
    }

    /** Makes this follower the only one that may flush. The row gets a follower's columns when it first has one. */
    public void claim(String follower, Instant positionIfNone) {
        warehouse.addColumns(name, FOLLOWER_COLUMNS);
        warehouse.transact(
                "tidemark_" + UUID.randomUUID() + "_claim",
                List.of("UPDATE " + dialect.table(name) + " SET follower = " + dialect.text(follower)
                        + ", followed_until = COALESCE(followed_until, "
                        + dialect.time(positionIfNone, ColumnType.TIMESTAMP) + ") WHERE TRUE"));
    }

    private State parse(Map<String, Object> row) {
        String watermark = text(row, "watermark");
        State.LastRun last = Json.read(text(row, "last_run"), State.LastRun.class);
        State.Receipt own = new State.Receipt(text(row, "run_id"), number(row, "published"), number(row, "extra"));
        return new State(
                own.runId(),
                watermark.isEmpty()
                        ? null
                        : Times.parse(watermark).map(Times::micros).orElseGet(() -> Long.valueOf(watermark)),
                Json.read(text(row, "export"), Fingerprint.class),
                ColumnMapText.read(text(row, "column_map")),
                new State.LastRun(
                        last.export(),
                        last.staged(),
                        last.readUntil(),
                        Stream.concat(Stream.of(own), last.receipts().stream()).toList(),
                        last.tombstones()),
                row.containsKey("follower") ? following(row) : null);
    }

    private State.Following following(Map<String, Object> row) {
        String flush = text(row, "flush_id");
        return new State.Following(
                text(row, "follower"),
                time(row, "followed_until").orElse(null),
                new State.Receipt(flush, flush.isEmpty() ? 0 : number(row, "flushed"), 0),
                time(row, "flush_read_at").orElse(Instant.EPOCH));
    }

    private String typed(String value, ColumnType type) {
        return "CAST(" + value + " AS " + dialect.type(type) + ")";
    }

    private String text(Map<String, Object> row, String column) {
        if (row.get(column) instanceof String text) {
            return text;
        }
        throw damaged(null);
    }

    private long number(Map<String, Object> row, String column) {
        if (row.get(column) instanceof Long number) {
            return number;
        }
        throw damaged(null);
    }

    private static Optional<Instant> time(Map<String, Object> row, String column) {
        return row.get(column) instanceof Instant time ? Optional.of(time) : Optional.empty();
    }

    private TidemarkException damaged(@Nullable Exception cause) {
        return TidemarkException.needsFix(
                name + " does not hold the one row of state that Tidemark wrote.",
                "Drop that table. The next run then compares the whole source with " + warehouse.target()
                        + " and repeats no row.",
                cause);
    }
}
