package dev.tidemark.internal.connector.bigquery;

import com.anyascii.AnyAscii;
import com.google.common.base.Ascii;
import dev.tidemark.internal.support.Words;
import java.util.Map;

/** The labels by which a bill or a list of jobs can be split by export. */
final class JobLabels {
    private static final int LONGEST = 63;
    private static final int DIGEST = 8;

    private JobLabels() {}

    /** @param export empty for work that belongs to none */
    static Map<String, String> of(String export) {
        return export.isEmpty() ? Map.of("tool", "tidemark") : Map.of("tool", "tidemark", "export", value(export));
    }

    /** BigQuery refuses a whole job for one character, so this keeps to ASCII, though it takes some other letters. */
    private static String value(String export) {
        String plain = Ascii.toLowerCase(AnyAscii.transliterate(export)).replaceAll("[^a-z0-9_-]", "_");
        return plain.length() <= LONGEST
                ? plain
                : plain.substring(0, LONGEST - DIGEST - 1) + "-" + Words.digest(export, DIGEST);
    }
}
