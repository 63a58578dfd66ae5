package dev.tidemark.internal.connector.elasticsearch.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.UnsignedBytes;
import dev.tidemark.internal.spi.source.Extent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** The first segments of keys, as the table orders them. */
final class Segments {
    static final Comparator<String> ORDER =
            Comparator.comparing(segment -> segment.getBytes(UTF_8), UnsignedBytes.lexicographicalComparator());

    private Segments() {}

    /** As few extents as cover the chosen segments and no other of the table's. */
    static List<Extent> extents(Set<String> chosen, Collection<String> all) {
        SortedSet<String> sorted = new TreeSet<>(ORDER);
        sorted.addAll(all);
        sorted.addAll(chosen);
        List<Extent> extents = new ArrayList<>();
        String first = null;
        for (String segment : sorted) {
            if (!chosen.contains(segment)) {
                first = null;
                continue;
            } else if (first == null) {
                first = segment;
            } else {
                extents.remove(extents.size() - 1);
            }
            extents.add(new Extent.Names(first, segment + "\0"));
        }
        return extents;
    }
}
