package dev.tidemark.internal.schema;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes rows as the lines that a load job takes. Each thread needs its own. */
public final class Encoder {
    private static final SerializedString KEY = new SerializedString(OwnColumns.KEY);
    private static final SerializedString ID = new SerializedString(OwnColumns.ID);
    private static final SerializedString VERSION = new SerializedString(OwnColumns.VERSION);
    private static final SerializedString CURSOR = new SerializedString(OwnColumns.CURSOR);
    private static final SerializedString READ_AT = new SerializedString(OwnColumns.READ_AT);
    private static final SerializedString DELETED = new SerializedString(OwnColumns.DELETED);
    private static final SerializedString ORDER = new SerializedString(OwnColumns.ORDER);

    private final CellWriter cells;
    private final boolean timeCursor;
    private final Findings findings = Findings.none();
    private final LineBuffer line = new LineBuffer();
    private final JsonGenerator out;
    private Instant lastReadAt = Instant.EPOCH;
    private SerializedString lastReadAtText = new SerializedString(Times.format(Instant.EPOCH));

    /** @param mayAdd which unknown fields may yet get a column; null once the schema is settled and nothing can change */
    public Encoder(Schema schema, @Nullable Cursor cursor, boolean multiValued, @Nullable Predicate<FieldPath> mayAdd) {
        this.timeCursor = OwnColumns.cursorType(cursor) == ColumnType.TIMESTAMP;
        try {
            out = JsonValues.FACTORY.createGenerator(line).setRootValueSeparator(null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
        line.reset();
        try {
            out.writeStartObject();
            writeOwnColumns(row);
            boolean complete = cells.write(row.fields());
            out.writeEndObject();
            out.writeRaw('\n');
            out.flush();
            LineBuffer encoded = line.take();
            return complete ? encoded : null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void writeOwnColumns(Row row) throws IOException {
        out.writeFieldName(KEY);
        out.writeString(row.key());
        out.writeFieldName(ID);
        out.writeString(row.id());
        out.writeFieldName(VERSION);
        JsonValues.write(Cells.integer(row.version()), out);
        Long cursor = row.cursor();
        if (cursor != null) {
            out.writeFieldName(CURSOR);
            JsonValues.write(
                    timeCursor ? new Value.Text(Times.format(Times.ofMicros(cursor))) : Cells.integer(cursor), out);
        }
        if (!row.readAt().equals(lastReadAt)) {
            lastReadAt = row.readAt();
            lastReadAtText = new SerializedString(Times.format(lastReadAt));
        }
        out.writeFieldName(READ_AT);
        out.writeString(lastReadAtText);
        out.writeFieldName(DELETED);
        out.writeBoolean(row.deleted());
        out.writeFieldName(ORDER);
        out.writeNumber(row.order());
    }
}
