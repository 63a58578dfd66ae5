package dev.tidemark.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.CommonCode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads the small files that people write by hand. */
public final class TextFiles {
    public static final int SIZE_LIMIT = 3_000_000;

    private TextFiles() {}

    /** UTF-8, or UTF-16 with a byte order mark, as Windows tools save it. */
    public static String read(Path file) {
        try (BOMInputStream in = BOMInputStream.builder()
                .setInputStream(Files.newInputStream(file))
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            byte[] bytes = in.readNBytes(SIZE_LIMIT + 1);
            if (bytes.length > SIZE_LIMIT) {
                throw CommonCode.INVALID_SETTING.needsFix(
                        file + " is larger than the limit of 3 MB for settings.",
                        "Check that this is the file you meant.");
            }
            return decode(file, bytes, in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8);
        } catch (NoSuchFileException e) {
            throw CommonCode.NOT_FOUND.needsFix(file + " does not exist.", "Check the path.", e);
        } catch (IOException e) {
            throw CommonCode.FILE_ERROR.needsFix(
                    file + " cannot be read.", "Check that it is a file that you may read.", e);
        }
    }

    private static String decode(Path file, byte[] bytes, Charset charset) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        try {
            return charset.newDecoder().decode(buffer).toString();
        } catch (CharacterCodingException e) {
            long line = 1
                    + IntStream.range(0, buffer.position())
                            .filter(i -> bytes[i] == '\n')
                            .count();
            throw CommonCode.INVALID_SETTING.needsFix(
                    file + ", line " + line + ": the text is not " + charset + ".", "Save the file as UTF-8.", e);
        }
    }
}
