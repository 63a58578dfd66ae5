package dev.tidemark.internal.table.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.internal.support.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** JSON as the state holds it: gzipped once it is long. It travels in a publish's SQL, of which BigQuery takes a megabyte. */
public final class PackedJson {
    private static final int LONGEST_PLAIN = 50_000;
    private static final String PACKED = "gzip:";

    private PackedJson() {}

    public static String write(Object value) {
        return write(value, LONGEST_PLAIN);
    }

    static String write(Object value, int longestPlain) {
        String json = Json.write(value);
        if (json.length() <= longestPlain) {
            return json;
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(json.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return PACKED + Base64.getEncoder().encodeToString(packed.toByteArray());
    }

    public static <T> T read(String text, Class<T> type) {
        if (!text.startsWith(PACKED)) {
            return Json.read(text, type);
        }
        try (InputStream in = new GZIPInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(text.substring(PACKED.length()))))) {
            return Json.MAPPER.readValue(in, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
