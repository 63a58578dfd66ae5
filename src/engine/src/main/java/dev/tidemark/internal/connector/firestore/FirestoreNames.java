package dev.tidemark.internal.connector.firestore;

import com.google.common.base.Splitter;
import dev.tidemark.internal.settings.Addresses;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Parsers that throw {@link IllegalArgumentException} with a remedy. */
final class FirestoreNames {
    private static final Pattern WILDCARD = Pattern.compile("\\{[^{}]+}");

    private FirestoreNames() {}

    static String database(String text) {
        return Addresses.matching(text, "\\(default\\)|[a-z0-9-]+", "Write (default) or the database's id.");
    }

    static String collectionId(String text) {
        return Addresses.matching(text, "[^/]+", "Write one collection id. For a path, use collection.");
    }

    static String collection(String text) {
        List<String> segments = Splitter.on('/').omitEmptyStrings().splitToList(text);
        if (segments.size() % 2 == 0) {
            throw new IllegalArgumentException(
                    "That is the path of a document. End it with a collection, as in shops/{shop}/orders.");
        }
        Set<String> wildcards = new HashSet<>();
        for (int i = 0; i < segments.size(); i++) {
            if (WILDCARD.matcher(segments.get(i)).matches() && !wildcards.add(segments.get(i))) {
                throw new IllegalArgumentException(
                        "Give each wildcard a name of its own, as in shops/{shop}/orders/{order}/items.");
            }
        }
        return String.join("/", segments);
    }

    /** {@code {shop}} for a document of {@code shops}. */
    static String wildcard(List<String> path) {
        String word = path.get(path.size() - 1)
                .replaceAll("[{}]", "_")
                .replaceFirst("(?<=..)ies$", "y")
                .replaceFirst("(?<=ss|x|ch|sh)es$|(?<=[^su])s$", "");
        String wildcard = "{" + word + "}";
        for (int number = 2; path.contains(wildcard); number++) {
            wildcard = "{" + word + number + "}";
        }
        return wildcard;
    }
}
