package dev.tidemark.internal.connector.firestore;

import static dev.tidemark.internal.connector.firestore.reading.Selection.isWildcard;

import com.google.common.base.Splitter;
import dev.tidemark.internal.support.Globs;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An entry of {@code collections} or {@code except}. A star in a collection's place stands for many paths, while a
 * {@code {wildcard}} is a part of one path.
 *
 * @param segments collections and documents in turn
 * @param deep it also stands for everything below those collections
 */
record CollectionPattern(List<String> segments, boolean deep) {
    private static final String ANY = "*";
    private static final String BELOW = "**";

    static CollectionPattern of(String text) {
        List<String> segments = new ArrayList<>(split(text));
        boolean deep = !segments.isEmpty() && segments.get(segments.size() - 1).equals(BELOW);
        if (deep) {
            segments.remove(segments.size() - 1);
            if (segments.size() % 2 == 0) {
                segments.add(ANY);
            }
        }
        return new CollectionPattern(List.copyOf(segments), deep);
    }

    /** @throws IllegalArgumentException with a remedy */
    static String checked(String text) {
        List<String> segments = of(text).segments();
        if (segments.contains(BELOW)) {
            throw new IllegalArgumentException("** can only end a path, as in users/**.");
        }
        for (int i = 1; i < segments.size(); i += 2) {
            if (segments.get(i).contains(ANY) && !segments.get(i).equals(ANY)) {
                throw new IllegalArgumentException(
                        "In a document's place write an id or a wildcard, as in users/{user}/*.");
            }
        }
        FirestoreNames.collection(String.join("/", segments));
        return String.join("/", split(text));
    }

    static List<String> split(String path) {
        return Splitter.on('/').omitEmptyStrings().splitToList(path);
    }

    /** Whether it names one path, so that nothing has to be listed. */
    boolean isPath() {
        return !deep
                && IntStream.range(0, segments.size())
                        .noneMatch(i -> i % 2 == 0 && segments.get(i).contains(ANY));
    }

    /** The path that it names, with a name for each wildcard. */
    String path() {
        List<String> path = new ArrayList<>();
        segments.forEach(segment -> path.add(segment.equals(ANY) ? FirestoreNames.wildcard(path) : segment));
        return String.join("/", path);
    }

    boolean needsSearch() {
        return deep || (!isPath() && IntStream.range(0, segments.size()).anyMatch(i -> i % 2 == 1 && isOpen(i)));
    }

    /** A wildcard in a collection's place names the one table of all those collections, and none of them alone. */
    boolean matches(List<String> path) {
        return (deep || path.size() == segments.size())
                && covers(path)
                && (!isPath() || IntStream.range(0, path.size()).allMatch(i -> isOpen(i) == isWildcard(path.get(i))));
    }

    /** Whether it stands for the path, or for a collection that the path lies below. */
    boolean covers(List<String> path) {
        return path.size() >= segments.size()
                && IntStream.range(0, segments.size()).allMatch(i -> admits(i, path.get(i)));
    }

    boolean admits(int place, String segment) {
        return isOpen(place) || Globs.matches(segments.get(place), segment);
    }

    boolean reachesBelow(int length) {
        return deep || segments.size() > length;
    }

    /** Whether any id may stand at this place. */
    boolean isOpen(int place) {
        return place >= segments.size() || segments.get(place).equals(ANY) || isWildcard(segments.get(place));
    }
}
