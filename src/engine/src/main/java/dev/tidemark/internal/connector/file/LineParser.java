package dev.tidemark.internal.connector.file;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one line as a document. Errors leave out the parser's own message, which quotes values that may be masked. */
final class LineParser {
    private static final String ONE_PER_LINE = "Write one JSON object on each line";
    private static final String SAVE_AS_UTF_8 = "Save the file as UTF-8.";
    private static final int ENCODING_PROBE = 4;

    private LineParser() {}

    /** Null for a blank line. */
    static Value.@Nullable Struct parse(Lines lines, SourceFile file, long number) throws IOException {
        byte[] bytes = lines.buffer();
        int first = firstVisible(bytes, lines.start(), lines.end());
        if (first == lines.end()) {
            return null;
        } else if (bytes[first] == '[') {
            throw file.badLine(
                    number, "this is a JSON array, not JSON Lines.", ONE_PER_LINE + "; jq -c '.[]' converts an array.");
        } else if (lines.end() - lines.start() > Document.SIZE_LIMIT) {
            throw file.badLine(
                    number,
                    "the line is longer than the limit of " + Document.SIZE_LIMIT / 1_000_000 + " MB.",
                    ONE_PER_LINE + ", and make this one smaller.");
        }
        // The parser would take zero bytes here as a sign of another encoding, and read on in that.
        for (int i = first; i < Math.min(lines.end(), first + ENCODING_PROBE); i++) {
            if (bytes[i] == 0) {
                throw file.badLine(number, "this is not text in UTF-8.", SAVE_AS_UTF_8);
            }
        }
        if (bytes[first] != '{') {
            throw file.badLine(number, "this is not a JSON object.", ONE_PER_LINE + ".");
        }
        try (JsonParser parser = JsonValues.FACTORY.createParser(bytes, first, lines.end() - first)) {
            parser.nextToken();
            Value.Struct document = (Value.Struct) JsonValues.read(parser);
            JsonToken more = parser.nextToken();
            if (more != null) {
                throw file.badLine(number, "the line holds more than one JSON value.", ONE_PER_LINE + ".");
            }
            return document;
        } catch (JsonProcessingException e) {
            throw explain(e, file, number, first - lines.start());
        }
    }

    private static TidemarkException explain(JsonProcessingException e, SourceFile file, long number, int indent) {
        String reason = requireNonNullElse(e.getOriginalMessage(), "");
        if (reason.startsWith("Unexpected end-of-input")) {
            return file.badLine(
                    number,
                    "the object does not end on this line. The file is pretty-printed JSON, or was cut short.",
                    ONE_PER_LINE + "; jq -c . converts pretty-printed JSON.");
        } else if (reason.startsWith("Invalid UTF-8")) {
            return file.badLine(number, "this is not text in UTF-8.", SAVE_AS_UTF_8);
        } else if (reason.startsWith("Nesting is deeper")) {
            return file.badLine(
                    number,
                    "nesting is deeper than the limit of " + Document.DEPTH_LIMIT + " levels.",
                    "Store the deep part as text.");
        } else if (e instanceof StreamConstraintsException) {
            return file.badLine(
                    number,
                    "a number has more than 1,000 digits, or a name more than 50,000 characters.",
                    "Store it as a text value.");
        }
        String column = e.getLocation() == null
                ? ""
                : " near byte " + (indent + e.getLocation().getByteOffset() + 1);
        return file.badLine(number, "this is not valid JSON" + column + ".", "Fix or remove the line.");
    }

    /** Files that were joined carry a byte order mark at the start of each part. */
    private static int firstVisible(byte[] bytes, int start, int end) {
        boolean marked = end - start >= 3
                && bytes[start] == (byte) 0xef
                && bytes[start + 1] == (byte) 0xbb
                && bytes[start + 2] == (byte) 0xbf;
        int at = marked ? start + 3 : start;
        while (at < end && (bytes[at] == ' ' || bytes[at] == '\t' || bytes[at] == '\r')) {
            at++;
        }
        return at;
    }
}
