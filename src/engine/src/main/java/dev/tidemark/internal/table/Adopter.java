package dev.tidemark.internal.table;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import dev.tidemark.api.Remedy;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.schema.OwnColumns;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.spi.warehouse.Rows;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.table.sql.Adoption;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.state.Coverage;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes over a table that another tool filled. It only reads: the first publish stores what it found. */
final class Adopter {
    private static final Set<ColumnType> KEY_TYPES = EnumSet.of(ColumnType.STRING, ColumnType.INT64);
    private static final Set<ColumnType> CURSOR_TYPES =
            EnumSet.of(ColumnType.TIMESTAMP, ColumnType.DATETIME, ColumnType.STRING, ColumnType.INT64);

    private final ManagedTable table;
    private final Export export;
    private final Events events;
    private final Warehouse warehouse;
    private final Baseline baseline;
    private final @Nullable Cursor cursor;
    private final Target target;

    Adopter(ManagedTable table, Baseline baseline, @Nullable Cursor cursor, Events events) {
        this.table = table;
        this.export = table.export();
        this.events = events;
        this.warehouse = table.warehouse();
        this.baseline = baseline;
        this.cursor = cursor;
        this.target = table.target(baseline.table(), cursor);
    }

    boolean findsOldRows() {
        return Column.find(baseline.columns(), OwnColumns.KEY).isEmpty() || table.hasRow(target, "t._key IS NULL");
    }

    Lineage adopt() {
        List<Adoption.OldColumn> key =
                export.key().stream().map(this::keyColumn).toList();
        Adoption.OldColumn column = cursor == null
                ? null
                : locate(cursor.field())
                        .filter(found -> CURSOR_TYPES.contains(found.type()))
                        .orElse(null);
        long unit = cursor == null || column == null ? 1 : unit(cursor, column);
        // Rows of both kinds mean that the state was lost, and that the table's newest row is no longer the old tool's.
        boolean again = TypedLayout.hasOwnColumns(baseline.columns()) && table.hasRow(target, "t._key IS NOT NULL");
        Long watermark = cursor == null || (again && !key.isEmpty())
                ? null
                : again ? beforeOwnRows(cursor) : watermark(cursor, column, unit);
        if (!key.isEmpty()) {
            if (column == null) {
                events.warn(TableCode.TABLE_ADOPTED.warning("The old rows of " + target.name()
                        + " have no cursor column to compare, so each document that is read gets one new row."));
            }
            Adoption adoption = new Adoption(key, column, unit, null, null);
            return new Lineage(adoption, watermark, again ? coverage(adoption) : after(watermark));
        } else if (cursor == null || watermark == null || !table.keepsHistory()) {
            throw TableCode.CANNOT_ADOPT
                    .needsFix(
                            target.name()
                                    + " has rows that Tidemark did not write, and nothing tells which documents they are.",
                            "Set key to the fields that identify a document. Or use mode append with a cursor that the table has as a column, or with cursor.sql. Or reload the table, which keeps it as a backup.")
                    .offering(Remedy.RELOAD);
        }
        long clock = again ? watermark : baseline.cap(cursor);
        boolean futureRows =
                column != null && table.hasRow(target, target.oldCursor(column, unit) + " > " + target.position(clock));
        return new Lineage(
                new Adoption(key, column, unit, watermark, futureRows ? clock : null), watermark, after(watermark));
    }

    /** Of a table that was adopted before. */
    Coverage coverage(Adoption adoption) {
        if (adoption.floor() != null || cursor == null || adoption.cursor() == null) {
            return after(adoption.floor());
        }
        return after(endOfOldRows(cursor, adoption.cursor(), adoption.unit(), "t._key IS NULL"));
    }

    /** Mode {@code replace} mirrors the whole source, whatever the table held. */
    private Coverage after(@Nullable Long end) {
        boolean whole = end == null || export.destination().mode() == Destination.Mode.REPLACE;
        return new Coverage(whole ? null : requireNonNull(end) + 1, Coverage.Provenance.ADOPTED);
    }

    private Adoption.OldColumn keyColumn(FieldPath field) {
        if (Masks.of(export).on(field) == Masks.Mask.HASHED) {
            throw TableCode.CANNOT_ADOPT
                    .needsFix(
                            "The key field " + field + " is hashed, so no document would match its old rows in "
                                    + target.name() + ".",
                            "Choose another key, or reload the table, which keeps it as a backup.")
                    .offering(Remedy.RELOAD);
        }
        return locate(field)
                .or(() -> Column.find(baseline.columns(), field.dotted())
                        .map(column -> Adoption.OldColumn.of(List.of(column))))
                .filter(column -> KEY_TYPES.contains(column.type()))
                .orElseThrow(() -> TableCode.CANNOT_ADOPT.needsFix(
                        target.name() + " has no STRING or INT64 column for the key field " + field + ".",
                        "Name its column under fields.rename, or choose another key."));
    }

    private Optional<Adoption.OldColumn> locate(FieldPath field) {
        return table.fit(baseline.columns())
                .locate(Schema.EMPTY, field)
                .filter(chain -> chain.stream().noneMatch(Column::repeated))
                .map(Adoption.OldColumn::of);
    }

    private long unit(Cursor known, Adoption.OldColumn column) {
        if (column.type() != ColumnType.INT64 || !known.kind().isTime()) {
            return 1;
        }
        // The mean, which a few absurd dates do not move by a factor of a thousand.
        Object typical = value("SELECT AVG(" + target.column(column) + ") AS typical FROM " + target.from() + " AND "
                + target.column(column) + " > 0");
        return typical instanceof Number number
                ? unitOf(number.doubleValue())
                : known.kind().unit();
    }

    private @Nullable Long watermark(Cursor known, Adoption.@Nullable OldColumn column, long unit) {
        String sql = requireNonNull(export.cursor()).sql();
        if (sql == null) {
            return column == null ? null : endOfOldRows(known, column, unit, "TRUE");
        }
        Object value = value(sql);
        Long position = value == null ? null : position(value, known);
        if (position != null && position > baseline.cap(known)) {
            throw TableCode.CANNOT_ADOPT.needsFix(
                    "cursor.sql gave " + known.watermark(position)
                            + ", which is in the future, so it cannot be where the old rows end.",
                    "Make it leave out rows dated after CURRENT_TIMESTAMP, or remove cursor.sql.");
        }
        return position;
    }

    private @Nullable Long endOfOldRows(Cursor known, Adoption.OldColumn column, long unit, String isOld) {
        String position = target.oldCursor(column, unit);
        Object greatest = value("SELECT MAX(" + position + ") AS watermark FROM " + target.from() + " AND " + isOld
                + " AND " + position + " <= " + target.position(baseline.cap(known)));
        return greatest == null ? null : position(greatest, known);
    }

    private @Nullable Long beforeOwnRows(Cursor known) {
        Object least = value("SELECT MIN(t._cursor) AS least FROM " + target.from());
        return least == null ? null : Math.min(position(least, known) - 1, baseline.cap(known));
    }

    private long position(Object value, Cursor known) {
        String text = value instanceof Number
                ? new BigDecimal(value.toString()).toBigInteger().toString()
                : value.toString();
        Long number = Longs.tryParse(text);
        if (number != null) {
            return known.kind().isTime() ? LongMath.saturatedMultiply(number, unitOf(number.doubleValue())) : number;
        }
        return Times.parse(text)
                .filter(time -> known.kind().isTime())
                .map(Times::micros)
                .orElseThrow(() -> TableCode.CANNOT_ADOPT.needsFix(
                        "cursor.sql gave " + text + ", which is no value of the cursor " + known.field() + ".",
                        "Make it select one " + (known.kind().isTime() ? "time." : "whole number.")));
    }

    private @Nullable Object value(String sql) {
        Rows rows = warehouse.query(sql, 2);
        if (rows.columns().size() != 1 || rows.values().size() > 1) {
            throw TableCode.CANNOT_ADOPT.needsFix(
                    "cursor.sql gave more than one value.",
                    "Make it select one row of one column, as SELECT MAX(...) does.");
        }
        return rows.values().isEmpty() ? null : rows.values().get(0).get(0);
    }

    /** Seconds, milliseconds and microseconds since 1970 do not overlap for dates from 1973 on. */
    private static long unitOf(double time) {
        return time < 1e11 ? 1_000_000 : time < 1e14 ? 1_000 : 1;
    }
}
