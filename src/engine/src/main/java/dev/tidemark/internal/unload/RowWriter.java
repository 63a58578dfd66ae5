package dev.tidemark.internal.unload;

import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.ResultField;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one file's rows to a stream, which it never closes. One that is not finished needs no closing either. */
interface RowWriter {
    /** @param bufferBytes how much a format that gathers rows may hold back */
    static RowWriter open(Unload.Encoding encoding, List<ResultField> fields, long bufferBytes, OutputStream out)
            throws IOException {
        return switch (encoding.format()) {
            case PARQUET -> new ParquetRows(fields, encoding.compression(), bufferBytes, out);
            case CSV -> new CsvRows(fields, encoding, new TextFile(encoding.compression(), out));
            case JSONL -> new JsonRows(fields, new TextFile(encoding.compression(), out));
        };
    }

    void write(@Nullable Object[] row) throws IOException;

    /** About what the file would have if it ended now. */
    long size();

    void finish() throws IOException;
}
