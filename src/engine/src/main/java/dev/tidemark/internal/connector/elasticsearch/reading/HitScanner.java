package dev.tidemark.internal.connector.elasticsearch.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.internal.connector.elasticsearch.mapping.JsonBytes;
import dev.tidemark.internal.connector.elasticsearch.mapping.SourceScanner;
import dev.tidemark.internal.document.Fields;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.support.Phrase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads hits straight from the bytes of replies, for as long as they are small and ordinary JSON. It serves one reader, and
 * keeps its buffer and the names that it has met from page to page.
 */
final class HitScanner {
    private static final int BUFFER = 256 << 10;

    /** A hit up to this size is always in the buffer whole. */
    private static final int AHEAD = 32 << 10;

    private static final Phrase NO_OPENING = new Phrase("{");
    private static final Phrase SCORE = new Phrase("\"_score\":");
    private static final Phrase SOURCE = new Phrase("\"_source\":");
    private static final Phrase SORT = new Phrase("\"sort\":");

    private final Fetch fetch;
    private final byte[] bytes = new byte[BUFFER + JsonBytes.PADDING];
    private final JsonBytes in = new JsonBytes(bytes);
    private final SourceScanner sources = new SourceScanner(in);
    private InputStream reply = InputStream.nullInputStream();
    private String index = "";

    /** How the last hit began, up to the value of its id. Most begin the same. */
    private Phrase opening = NO_OPENING;

    private int limit;
    private long before;
    private boolean first;
    private boolean drained;

    HitScanner(Fetch fetch) {
        this.fetch = fetch;
    }

    /** @param hits a reply from just behind the bracket that opens its hits */
    void start(InputStream hits) {
        reply = hits;
        in.moveTo(0);
        limit = 0;
        before = 0;
        first = true;
        drained = false;
    }

    /** The bytes read since the start. */
    long position() {
        return before + in.position();
    }

    /**
     * Null after the last.
     *
     * @throws JsonBytes.Unusual if this hit and those after it have to be parsed from the {@link #rest}
     */
    @Nullable
    Hit next() throws IOException {
        if (!drained && limit - in.position() < AHEAD) {
            refill();
        }
        int start = in.position();
        try {
            if (in.accept(']')) {
                return null;
            } else if (!first) {
                in.expect(',');
            }
            Hit hit = hit();
            first = false;
            return hit;
        } catch (IOException e) {
            in.moveTo(start);
            throw new JsonBytes.Unusual();
        }
    }

    /** What is left of the reply, as an array whose first item is to be skipped. */
    InputStream rest() {
        InputStream held = new ByteArrayInputStream(bytes, in.position(), limit - in.position());
        InputStream bracket = new ByteArrayInputStream((first ? "[0," : "[0 ").getBytes(UTF_8));
        return new SequenceInputStream(Collections.enumeration(List.of(bracket, held, reply)));
    }

    private Hit hit() throws IOException {
        in.expect('{');
        int start = in.position();
        String id = in.accept(opening) ? JsonValues.wellFormed(in.text()) : null;
        String routing = null;
        Fields source = null;
        Value found = Value.NULL;
        Value sort = null;
        for (boolean more = id == null || in.accept(','); more; more = in.accept(',')) {
            switch (name()) {
                case "_index" -> {
                    index = in.text();
                    opening = NO_OPENING;
                }
                case "_id" -> {
                    opening = routing == null && source == null && sort == null && found instanceof Value.Null
                            ? in.since(start)
                            : NO_OPENING;
                    id = JsonValues.wellFormed(in.text());
                }
                case "_routing" -> routing = JsonValues.wellFormed(in.text());
                case "_source" -> source = sources.read(fetch.mapping(index));
                case "fields" -> found = in.parse(JsonValues::read);
                case "sort" -> sort = sources.unmapped();
                default -> in.skipValue();
            }
        }
        in.expect('}');
        if (id == null || sort == null) {
            throw new JsonBytes.Unusual();
        }
        return new Hit(index, id, routing, fetch.fields(index, source, found), sort, in.position() - start);
    }

    /** Moves past the colon too. The names that every hit has need no decoding. */
    private String name() throws IOException {
        String name = in.accept(SCORE) ? "_score" : in.accept(SOURCE) ? "_source" : in.accept(SORT) ? "sort" : null;
        if (name == null) {
            name = in.text();
            in.expect(':');
        }
        return name;
    }

    private void refill() throws IOException {
        int held = limit - in.position();
        System.arraycopy(bytes, in.position(), bytes, 0, held);
        before += in.position();
        in.moveTo(0);
        limit = held + reply.readNBytes(bytes, held, BUFFER - held);
        bytes[limit] = 0;
        drained = limit < BUFFER;
    }
}
