package dev.tidemark.internal.connector.elasticsearch.reading;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.elasticsearch.client.SearchCode;
import dev.tidemark.internal.connector.elasticsearch.mapping.JsonBytes;
import dev.tidemark.internal.connector.elasticsearch.mapping.SourceParser;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.DocumentMeter;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.support.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import org.jspecify.annotations.Nullable;

/** The reply to a search, read one hit at a time: by a {@link HitScanner} while that can, and from there on by a parser. */
public final class Page implements Closeable {
    /** The array of hits and a hit are around each document. */
    private static final int ENVELOPE_LEVELS = 2;

    /** The server takes comments in a document, and returns them. */
    private static final JsonFactory FACTORY = JsonValues.FACTORY
            .rebuild()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .build()
            .setStreamReadConstraints(JsonValues.FACTORY
                    .streamReadConstraints()
                    .rebuild()
                    .maxNestingDepth(Document.DEPTH_LIMIT + ENVELOPE_LEVELS)
                    .build());

    private final InputStream reply;
    private final Fetch fetch;
    private final HitScanner scanner;
    private DocumentMeter meter;
    private JsonParser parser;
    private boolean scanning = true;
    private String index = "";

    public Page(InputStream reply, Fetch fetch) throws IOException {
        this(reply, fetch, new HitScanner(fetch));
    }

    Page(InputStream reply, Fetch fetch, HitScanner scanner) throws IOException {
        this.reply = reply;
        this.fetch = fetch;
        this.scanner = scanner;
        this.meter = new DocumentMeter(reply, () -> "The head of a reply");
        this.parser = meter.parser(FACTORY);
    }

    /** Reads what comes before the hits, which tells whether they are complete. Call it first. */
    public JsonNode head() throws IOException {
        ObjectNode head = Json.MAPPER.createObjectNode();
        parser.nextToken();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            if (!name.equals("hits")) {
                head.set(name, Json.MAPPER.readTree(parser));
            } else if (parser.isExpectedStartArrayToken()) {
                ByteArrayOutputStream unread = new ByteArrayOutputStream();
                parser.releaseBuffered(unread);
                scanner.start(new SequenceInputStream(new ByteArrayInputStream(unread.toByteArray()), reply));
                return head;
            }
        }
        throw new JsonParseException(parser, "The reply has no hits");
    }

    /** Null after the last. */
    public @Nullable Hit next() throws IOException {
        meter.nextDocument();
        if (scanning) {
            try {
                return scanner.next();
            } catch (JsonBytes.Unusual e) {
                parseTheRest();
            }
        }
        return parseNext();
    }

    private void parseTheRest() throws IOException {
        scanning = false;
        parser.close();
        meter = new DocumentMeter(scanner.rest(), () -> "A document in " + index);
        parser = meter.parser(FACTORY);
        parser.nextToken();
        parser.nextToken();
    }

    private @Nullable Hit parseNext() throws IOException {
        if (parser.nextToken() == JsonToken.END_ARRAY) {
            return null;
        }
        long start = position();
        String id = null;
        String routing = null;
        Value.Struct fields = null;
        Value found = Value.NULL;
        Value sort = null;
        try {
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                switch (name) {
                    case "_index" -> index = parser.getText();
                    case "_id" -> id = JsonValues.wellFormed(parser.getText());
                    case "_routing" -> routing = JsonValues.wellFormed(parser.getText());
                    case "_source" ->
                        fields = SourceParser.read(parser, fetch.mapping(index).root());
                    case "fields" -> found = JsonValues.read(parser);
                    case "sort" -> sort = JsonValues.read(parser);
                    default -> parser.skipChildren();
                }
            }
        } catch (StreamConstraintsException e) {
            throw beyondLimits(index);
        }
        long bytes = position() - start;
        if (id == null || sort == null) {
            throw new JsonParseException(parser, "A hit has no id or no sort values");
        } else if (bytes > Document.SIZE_LIMIT) {
            throw beyondLimits(index);
        }
        return new Hit(index, id, routing, fetch.fields(index, fields, found), sort, bytes);
    }

    /** The bytes of the hits read so far. */
    long position() {
        return scanner.position() + (scanning ? 0 : parser.currentLocation().getByteOffset());
    }

    /** Leaves out the id, which the export may mask. */
    static TidemarkException beyondLimits(String index) {
        return SearchCode.DOCUMENT_PAST_LIMIT.needsFix(
                "A document in " + index + " is past a limit: " + Document.SIZE_LIMIT / 1_000_000 + " MB, "
                        + Document.DEPTH_LIMIT + " levels of nesting, or 1,000 digits in a number.",
                "Change it, or leave it out with query.");
    }

    @Override
    public void close() throws IOException {
        DocumentMeter current = meter;
        try (reply;
                current) {
            parser.close();
        }
    }
}
