package dev.tidemark.internal.schema;

import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.support.Phrase;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes rows as the lines that a load job takes. Each thread needs its own. */
public final class Encoder {
    private static final Phrase KEY = JsonLine.name(OwnColumns.KEY);
    private static final Phrase ID = JsonLine.name(OwnColumns.ID);
    private static final Phrase VERSION = JsonLine.name(OwnColumns.VERSION);
    private static final Phrase CURSOR = JsonLine.name(OwnColumns.CURSOR);
    private static final Phrase READ_AT = JsonLine.name(OwnColumns.READ_AT);
    private static final Phrase DELETED = JsonLine.name(OwnColumns.DELETED);
    private static final Phrase ORDER = JsonLine.name(OwnColumns.ORDER);
    private static final Phrase TRUE = new Phrase("true");
    private static final Phrase FALSE = new Phrase("false");

    private final CellWriter cells;
    private final boolean timeCursor;
    private final Findings findings = Findings.none();
    private final JsonLine out = new JsonLine();
    private Instant lastReadAt = Instant.EPOCH;
    private Phrase lastReadAtJson = json(Instant.EPOCH);

    /** @param mayAdd which unknown fields may yet get a column; null once the schema is settled and nothing can change */
    public Encoder(Schema schema, @Nullable Cursor cursor, boolean multiValued, @Nullable Predicate<FieldPath> mayAdd) {
        this.timeCursor = OwnColumns.cursorType(cursor) == ColumnType.TIMESTAMP;
        this.cells = new CellWriter(schema, multiValued, mayAdd, findings, out);
    }

    public Findings findings() {
        return findings;
    }

    /**
     * @return the line with its line break, valid until the next call; or null when the row has to wait until the schema
     *     is settled, for a reason that the findings then hold
     */
    public @Nullable ByteArrayOutputStream encode(Row row) {
        out.reset();
        out.open('{');
        writeOwnColumns(row);
        boolean complete = cells.write(row.content());
        out.append('}');
        out.append('\n');
        ByteArrayOutputStream encoded = out.take();
        return complete ? encoded : null;
    }

    private void writeOwnColumns(Row row) {
        out.copy(KEY);
        out.text(row.key());
        out.copy(ID);
        out.text(row.id());
        out.copy(VERSION);
        out.exactInteger(row.version());
        Long cursor = row.cursor();
        if (cursor != null) {
            out.copy(CURSOR);
            out.value(timeCursor ? new Value.Text(Times.format(Times.ofMicros(cursor))) : Cells.integer(cursor));
        }
        if (!row.readAt().equals(lastReadAt)) {
            lastReadAt = row.readAt();
            lastReadAtJson = json(lastReadAt);
        }
        out.copy(READ_AT);
        out.copy(lastReadAtJson);
        out.copy(DELETED);
        out.copy(row.deleted() ? TRUE : FALSE);
        out.copy(ORDER);
        out.integer(row.order());
    }

    private static Phrase json(Instant time) {
        return new Phrase('"' + Times.format(time) + '"');
    }
}
