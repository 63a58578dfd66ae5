package dev.tidemark.internal.unload;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.ResultField;
import dev.tidemark.internal.support.NewFiles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.apache.parquet.ParquetRuntimeException;
import org.jspecify.annotations.Nullable;

/** Saves a query's result as one file, a row at a time. The file appears whole or not at all. */
public record ResultFile(Path path, Kind kind, boolean flattened) {
    private static final long ROW_GROUP_BYTES = 32 << 20;

    public enum Kind {
        SPREADSHEET,
        SPREADSHEET_DECIMAL_COMMA,
        CSV,
        PARQUET
    }

    /** @return the number of rows */
    public long write(List<ResultField> fields, Iterator<List<@Nullable Object>> rows) {
        QueryRows converter = new QueryRows(fields, flattened);
        Path draft = path.resolveSibling(".tidemark-" + UUID.randomUUID());
        long count = 0;
        try {
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft))) {
                RowWriter writer = open(converter.fields(), out);
                for (; rows.hasNext(); count++) {
                    if (Thread.currentThread().isInterrupted()) {
                        throw TidemarkException.stopped();
                    }
                    writer.write(converter.convert(rows.next()));
                }
                writer.finish();
            }
            NewFiles.replace(draft, path);
            return count;
        } catch (IOException | ParquetRuntimeException e) {
            throw CommonCode.FILE_ERROR.needsFix(
                    path + " cannot be written.",
                    "Check that its folder exists and has room, that you may write there, and that no other program has the file open.",
                    e);
        } finally {
            FileUtils.deleteQuietly(draft.toFile());
        }
    }

    private RowWriter open(List<ResultField> fields, OutputStream out) throws IOException {
        TextFile text = new TextFile(Unload.Compression.NONE, out);
        return switch (kind) {
            case SPREADSHEET -> new CsvRows(fields, csv(',', true), new SheetText('.'), text);
            case SPREADSHEET_DECIMAL_COMMA -> new CsvRows(fields, csv(';', true), new SheetText(','), text);
            case CSV -> new CsvRows(fields, csv(',', false), text);
            case PARQUET -> new ParquetRows(fields, Unload.Compression.SNAPPY, ROW_GROUP_BYTES, out);
        };
    }

    private static Unload.Encoding csv(char delimiter, boolean spreadsheet) {
        return new Unload.Encoding(Unload.Format.CSV, Unload.Compression.NONE, Long.MAX_VALUE, delimiter, spreadsheet);
    }
}
