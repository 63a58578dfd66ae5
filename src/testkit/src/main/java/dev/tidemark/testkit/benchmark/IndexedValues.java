package dev.tidemark.testkit.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.primitives.Doubles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * Sums up documents as a search index sees them, which is what typed columns keep of untidy ones: each field is a list of
 * values, null is none, and a number is the same in quotes. It also reads the rows that Tidemark keeps aside for a new
 * column, which are arrays that end with the document.
 */
final class IndexedValues {
    private static final JsonFactory JSON = new JsonFactory();

    private final JsonParser parser;
    private boolean tagged;

    private IndexedValues(JsonParser parser) {
        this.parser = parser;
    }

    static Checksum of(String json) {
        try {
            return of(new ByteArrayInputStream(json.getBytes(UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Checksum of(InputStream lines) throws IOException {
        try (JsonParser parser = JSON.createParser(lines)) {
            IndexedValues values = new IndexedValues(parser);
            Checksum all = Checksum.NONE;
            while (parser.nextToken() != null) {
                all = all.plus(new Checksum(1, Checksum.mix(0, values.document())));
            }
            return all;
        }
    }

    private long document() throws IOException {
        tagged = parser.isExpectedStartArrayToken();
        while (!parser.isExpectedStartObjectToken()) {
            parser.nextToken();
        }
        long sum = value(0);
        if (tagged) {
            parser.nextToken();
        }
        return sum;
    }

    private long value(long path) throws IOException {
        long sum = 0;
        if (parser.isExpectedStartObjectToken()) {
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                if (name.equals("_source")) {
                    sum += value(path);
                } else if (name.startsWith("_")) {
                    parser.skipChildren();
                } else {
                    sum += value(Checksum.mix(path, name.hashCode()));
                }
            }
        } else if (parser.isExpectedStartArrayToken()) {
            if (tagged) {
                parser.nextToken();
            }
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                sum += value(path);
            }
        } else if (parser.currentToken() != JsonToken.VALUE_NULL) {
            String text = parser.getText();
            boolean numeric = !text.isEmpty() && text.chars().allMatch(c -> "0123456789.-Ee".indexOf(c) >= 0);
            Double number = numeric ? Doubles.tryParse(text) : null;
            sum = Checksum.mix(path, number == null ? text.hashCode() : Double.doubleToLongBits(number));
        }
        return sum;
    }
}
