package dev.tidemark.internal.connector.file;

import dev.tidemark.internal.document.Document;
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
    /** @param offset as a {@link Place} has it */
    record Line(SourceFile file, long offset, long number, int bytes, Value.Struct fields) {
        Document document(Instant readAt) {
            String place = file.place(number);
            return new Document(place, place, null, readAt, fields);
        }
    }

    private final LineNumbers numbers = new LineNumbers();

    /**
     * @param until null for the end of the last file
     * @param visitor returns whether to go on
     */
    void read(List<SourceFile> files, Place from, @Nullable Place until, Predicate<Line> visitor) {
        for (SourceFile file : files) {
            long start = from.offsetIn(file);
            long end = until == null ? Long.MAX_VALUE : until.offsetIn(file);
            if (start < Math.min(end, file.size()) && !read(file, start, end, visitor)) {
                return;
            }
        }
    }

    private boolean read(SourceFile file, long start, long end, Predicate<Line> visitor) {
        long number = 0;
        try (Lines lines = Lines.open(file)) {
            if (start > 0 && !lines.isSeekable()) {
                return true;
            } else if (start > 0) {
                lines.skipTo(start);
                number = numbers.breaksBefore(file, lines.offset());
            }
            while (lines.advance()) {
                long offset = lines.isSeekable() ? lines.offset() : 0;
                if (offset >= end) {
                    break;
                }
                Value.Struct fields = LineParser.parse(lines, file, ++number);
                if (fields != null
                        && !visitor.test(new Line(file, offset, number, lines.end() - lines.start(), fields))) {
                    return false;
                }
            }
            return true;
        } catch (EOFException | ZipException e) {
            throw file.badLine(number + 1, "the file is damaged or cut short.", "Copy or compress it again.");
        } catch (CharacterCodingException e) {
            throw file.badLine(number + 1, "the text here or soon after is not UTF-16.", "Save the file as UTF-8.");
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }
}
