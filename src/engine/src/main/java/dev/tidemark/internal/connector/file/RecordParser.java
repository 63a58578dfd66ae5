package dev.tidemark.internal.connector.file;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.DocumentMeter;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one record as a document. Errors leave out the parser's own message, which quotes values that may be masked. */
final class RecordParser {
    private static final String ONE_PER_LINE = "Write one JSON object on each line";
    private static final String SAVE_AS_UTF_8 = "Save the file as UTF-8.";
    private static final int ENCODING_PROBE = 4;

    private RecordParser() {}

    /** For the record that is to be parsed, to be closed once its document has been passed on. Null if it is small. */
    static @Nullable DocumentMeter meter(Records records) {
        int first = firstVisible(records.buffer, records.start, records.end);
        return records.end - first <= DocumentMeter.LARGE
                ? null
                : new DocumentMeter(
                        new ByteArrayInputStream(records.buffer, first, records.end - first),
                        () -> records.place() + ": the record");
    }

    /** Null for a blank line. */
    static Value.@Nullable Struct parse(Records records, @Nullable DocumentMeter meter) throws IOException {
        byte[] bytes = records.buffer;
        int first = firstVisible(bytes, records.start, records.end);
        if (first == records.end) {
            return null;
        } else if (records.end - records.start > Document.SIZE_LIMIT) {
            throw records.bad(
                    "the record is longer than the limit of " + Document.SIZE_LIMIT / 1_000_000 + " MB.",
                    "Make it smaller, and check that each record ends where it should.");
        }
        // The parser would take zero bytes here as a sign of another encoding, and read on in that.
        for (int i = first; i < Math.min(records.end, first + ENCODING_PROBE); i++) {
            if (bytes[i] == 0) {
                throw records.bad("this is not text in UTF-8.", SAVE_AS_UTF_8);
            }
        }
        if (bytes[first] != '{') {
            throw records.bad("this is not a JSON object.", ONE_PER_LINE + ".");
        }
        try (JsonParser parser = meter == null
                ? JsonValues.FACTORY.createParser(bytes, first, records.end - first)
                : meter.parser(JsonValues.FACTORY)) {
            parser.nextToken();
            Value.Struct document = (Value.Struct) JsonValues.read(parser);
            JsonToken more = parser.nextToken();
            if (more != null) {
                throw records.bad("the line holds more than one JSON value.", ONE_PER_LINE + ".");
            }
            return document;
        } catch (JsonProcessingException e) {
            throw explain(e, records, first - records.start);
        }
    }

    private static TidemarkException explain(JsonProcessingException e, Records records, int indent) {
        String reason = requireNonNullElse(e.getOriginalMessage(), "");
        if (reason.startsWith("Unexpected end-of-input")) {
            return records.bad(
                    "the object does not end on this line. The file is pretty-printed JSON, or was cut short.",
                    ONE_PER_LINE + "; jq -c . converts pretty-printed JSON.");
        } else if (reason.startsWith("Invalid UTF-8")) {
            return records.bad("this is not text in UTF-8.", SAVE_AS_UTF_8);
        } else if (reason.startsWith("Nesting is deeper")) {
            return records.bad(
                    "nesting is deeper than the limit of " + Document.DEPTH_LIMIT + " levels.",
                    "Store the deep part as text.");
        } else if (e instanceof StreamConstraintsException) {
            return records.bad(
                    "a number has more than 1,000 digits, or a name more than 50,000 characters.",
                    "Store it as a text value.");
        }
        String column = e.getLocation() == null
                ? ""
                : " near byte " + (indent + e.getLocation().getByteOffset() + 1) + " of the record";
        return records.bad("this is not valid JSON" + column + ".", "Fix or remove the record.");
    }

    private static int firstVisible(byte[] bytes, int start, int end) {
        int at = start;
        while (at < end && Records.isBlank(bytes[at])) {
            at++;
        }
        return at;
    }
}
