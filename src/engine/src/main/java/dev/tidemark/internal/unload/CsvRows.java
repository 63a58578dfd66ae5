package dev.tidemark.internal.unload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.ResultField;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CSV with a header. Text is always quoted, so that an empty string differs from a null, which is an empty cell. */
final class CsvRows implements RowWriter {
    private static final CsvFactory CSV = CsvFactory.builder()
            .enable(CsvGenerator.Feature.ALWAYS_QUOTE_STRINGS)
            .build();

    /** Without it, Excel takes the file for one in the system's old encoding. */
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final List<ResultField> fields;
    private final boolean spreadsheet;
    private final Spelling spelling;
    /** A spreadsheet that expects another delimiter ignores quotes, and starts a cell at its own and at a line break. */
    private final Pattern formulaInside;

    private final TextFile file;
    private final CsvGenerator out;

    /** The text of a single value. */
    interface Spelling {
        String of(ResultField.Type type, Object value);
    }

    CsvRows(List<ResultField> fields, Unload.Encoding encoding, TextFile file) throws IOException {
        this(fields, encoding, TextValues::of, file);
    }

    CsvRows(List<ResultField> fields, Unload.Encoding encoding, Spelling spelling, TextFile file) throws IOException {
        this.spelling = spelling;
        this.fields = fields;
        this.spreadsheet = encoding.spreadsheet();
        this.formulaInside = Pattern.compile("[,;\\t\\r\\n&&[^" + encoding.delimiter() + "]](?=[ \"]*+[-=+@])");
        this.file = file;
        if (spreadsheet) {
            file.stream().write(BYTE_ORDER_MARK.getBytes(UTF_8));
        }
        out = CSV.createGenerator(file.stream());
        out.setSchema(CsvSchema.emptySchema().withColumnSeparator(encoding.delimiter()));
        out.writeStartArray();
        for (ResultField field : fields) {
            text(field.name());
        }
        out.writeEndArray();
    }

    @Override
    public void write(@Nullable Object[] row) throws IOException {
        out.writeStartArray();
        for (int i = 0; i < row.length; i++) {
            cell(fields.get(i), row[i]);
        }
        out.writeEndArray();
    }

    @Override
    public long size() {
        return file.size(out.getOutputBuffered());
    }

    @Override
    public void finish() throws IOException {
        out.close();
    }

    private void cell(ResultField field, @Nullable Object value) throws IOException {
        if (value == null) {
            bare("");
        } else if (field.repeated() || !field.fields().isEmpty()) {
            text(JsonRows.text(field, value));
        } else if (isText(field.type()) || (spreadsheet && value.equals(Double.NEGATIVE_INFINITY))) {
            text(spelling.of(field.type(), value));
        } else {
            bare(spelling.of(field.type(), value));
        }
    }

    private void text(String text) throws IOException {
        out.writeString(spreadsheet ? guarded(text) : text);
    }

    private String guarded(String text) {
        String inside = formulaInside.matcher(text).replaceAll("$0'");
        return SheetText.isFormula(text) ? "'" + inside : inside;
    }

    private void bare(String text) throws IOException {
        out.writeRawValue(text);
    }

    private static boolean isText(ResultField.Type type) {
        return switch (type) {
            case STRING, BYTES, INTERVAL, GEOGRAPHY, JSON -> true;
            default -> false;
        };
    }
}
