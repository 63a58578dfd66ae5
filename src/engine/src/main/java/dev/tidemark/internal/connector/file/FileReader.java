package dev.tidemark.internal.connector.file;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.DocumentMeter;
import dev.tidemark.internal.document.Value;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Reads the documents between two places, in order. */
final class FileReader {
    /**
     * @param offset as a {@link Place} has it
     * @param key the record's own identity, or else its place
     */
    record Line(SourceFile file, long offset, long number, int bytes, String key, String id, Value.Struct fields) {
        Document document(Instant readAt) {
            return new Document(key, id, null, readAt, fields);
        }
    }

    private final LineNumbers numbers = new LineNumbers();

    /**
     * @param until null for the end of the last file
     * @param visitor returns whether to go on
     */
    void read(List<SourceFile> files, DumpLines dumps, Place from, @Nullable Place until, Predicate<Line> visitor) {
        for (SourceFile file : files) {
            long start = from.offsetIn(file);
            long end = until == null ? Long.MAX_VALUE : until.offsetIn(file);
            if (start < Math.min(end, file.size()) && !read(file, start, end, line -> visitor.test(dumps.read(line)))) {
                return;
            }
        }
    }

    private boolean read(SourceFile file, long start, long end, Predicate<Line> visitor) {
        long number = 0;
        try (Records records = Records.open(file)) {
            if (start > 0) {
                if (!(records instanceof Lines lines && lines.isSeekable())) {
                    return true;
                }
                lines.skipTo(start, numbers);
            }
            while (records.advance() && records.offset() < end) {
                number = records.line();
                try (DocumentMeter meter = RecordParser.meter(records)) {
                    Value.Struct fields = RecordParser.parse(records, meter);
                    String place = records.place();
                    if (fields != null
                            && !visitor.test(new Line(
                                    file,
                                    records.offset(),
                                    number,
                                    records.end - records.start,
                                    place,
                                    place,
                                    fields))) {
                        return false;
                    }
                }
            }
            return true;
        } catch (EOFException | ZipException e) {
            throw damaged(file, number, "the file is damaged or cut short.", "Copy or compress it again.");
        } catch (CharacterCodingException e) {
            throw damaged(file, number, "the text here or soon after is not UTF-16.", "Save the file as UTF-8.");
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    private static TidemarkException damaged(SourceFile file, long lastLine, String cause, String remedy) {
        return FileCode.BAD_RECORD.needsFix(file.name() + ", line " + (lastLine + 1) + ": " + cause, remedy);
    }
}
