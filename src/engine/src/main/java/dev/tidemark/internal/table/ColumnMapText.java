package dev.tidemark.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.internal.schema.Schema;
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

/** The column map as the state holds it. It travels in the publish's SQL, of which BigQuery takes a megabyte. */
final class ColumnMapText {
    private static final int LONGEST_PLAIN = 50_000;
    private static final String PACKED = "gzip:";

    private ColumnMapText() {}

    static String write(Schema map) {
        String json = Json.write(map);
        if (json.length() <= LONGEST_PLAIN) {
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

    static Schema read(String text) {
        if (!text.startsWith(PACKED)) {
            return Json.read(text, Schema.class);
        }
        try (InputStream in = new GZIPInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(text.substring(PACKED.length()))))) {
            return Json.MAPPER.readValue(in, Schema.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
