package dev.tidemark.internal.connector.elasticsearch.tracking;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.connector.elasticsearch.reading.ClusterView;
import dev.tidemark.internal.connector.elasticsearch.reading.Hit;
import dev.tidemark.internal.spi.source.TableView;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Decides how the keys of each index begin. An index that holds most of the ids of one that has left takes over its
 * segment, so that documents keep their keys through a reindex, a shrink or a mount. Any other that leaves is retained.
 */
final class Succession {
    /** What lifecycle management puts before the name of an index that it copies. */
    private static final Pattern LIFECYCLE = Pattern.compile("^(partial-|restored-|(shrink|fm-clone)-[^-]+-)+");

    private final ClusterView view;
    private final TableView table;
    private final SortedMap<String, IndexMark> marks;
    private final boolean untracked;

    /** By index. */
    private final Map<String, String> segments = new HashMap<>();

    private final Map<String, String> copies = new TreeMap<>();

    /** @param known has no marks if the table is new, or was filled without a position */
    Succession(ClusterView view, ShardCensus census, Ledger known, TableView table) {
        this.view = view;
        this.table = table;
        this.marks = new TreeMap<>(known.marks());
        this.untracked = marks.isEmpty();
        if (untracked && table.hasRows() && table.naming() == TableView.Naming.KEY) {
            table.countBySegment()
                    .forEach((segment, rows) -> marks.put(segment, IndexMark.unread(Hit.unescape(segment), rows)));
        }
        Map<String, String> identities = view.layout().identities();
        // A late event can make a new index under the name of one that retention removed. That is no rebuild.
        marks.forEach((segment, mark) -> {
            if (mark.departed()
                    ? mark.identity().equals(identities.get(mark.name()))
                    : identities.containsKey(mark.name())) {
                segments.putIfAbsent(mark.name(), segment);
            }
        });
        findHeirs(census);
        for (String index : identities.keySet()) {
            if (!segments.containsKey(index)) {
                String segment = Hit.escape(index);
                for (int number = 2; marks.containsKey(segment); number++) {
                    segment = Hit.escape(index) + "#" + number;
                }
                assign(index, segment);
            } else if (requireNonNull(marks.get(segments.get(index))).departed()) {
                assign(index, segments.get(index));
            }
        }
        Set<String> taken = Set.copyOf(segments.values());
        marks.keySet().removeAll(copies.keySet());
        marks.replaceAll((segment, mark) -> taken.contains(segment) ? mark : mark.retained(mark.documents()));
    }

    SortedMap<String, IndexMark> marks() {
        return marks;
    }

    /** The segments whose rows are second copies, each with the segment of the originals. */
    Map<String, String> copies() {
        Map<String, String> originals = new TreeMap<>();
        copies.forEach((copy, index) -> originals.put(copy, segments.get(index)));
        return originals;
    }

    private void findHeirs(ShardCensus census) {
        Set<String> fresh = new TreeSet<>(view.layout().identities().keySet());
        fresh.removeAll(segments.keySet());
        Set<String> taken = Set.copyOf(segments.values());
        Map<String, IdOverlap.Claim> claims = new LinkedHashMap<>();
        marks.entrySet().stream()
                .filter(left ->
                        !taken.contains(left.getKey()) && left.getValue().documents() > 0)
                .sorted(Comparator.comparingLong(left -> -left.getValue().documents()))
                .forEach(left -> {
                    IdOverlap.Claim claim = claim(left.getKey(), left.getValue(), fresh);
                    if (!claim.named().isEmpty() || !claim.others().isEmpty()) {
                        claims.put(left.getKey(), claim);
                    }
                });
        new IdOverlap(view, census, table).heirs(claims).forEach(this::inherit);
    }

    /**
     * An index that was there beside the one that left is its heir only if its name says so, since daily indices may well
     * share their ids. In a table without a position, an alias may have been switched at any time in the past.
     */
    private IdOverlap.Claim claim(String segment, IndexMark left, Set<String> fresh) {
        Set<String> present = view.layout().identities().keySet();
        List<String> named = (left.departed() ? fresh : present)
                .stream().filter(index -> isNamedAfter(index, left.name())).toList();
        Set<String> others =
                untracked && view.indices().nameOneIndex(view.layout()) ? present : left.departed() ? Set.of() : fresh;
        return new IdOverlap.Claim(segment, left.documents(), named, List.copyOf(others));
    }

    private void inherit(String segment, String heir) {
        String own = segments.get(heir);
        if (own == null) {
            assign(heir, segment);
            return;
        }
        // Of two sets of rows, the larger stays, so that fewer rows are written again.
        boolean larger = untracked
                && requireNonNull(marks.get(segment)).documents()
                        > requireNonNull(marks.get(own)).documents();
        copies.put(larger ? own : segment, heir);
        assign(heir, larger ? segment : own);
    }

    private void assign(String index, String segment) {
        IndexMark old = marks.get(segment);
        segments.put(index, segment);
        marks.put(segment, IndexMark.unread(index, old == null ? 0 : old.documents()));
    }

    private static boolean isNamedAfter(String index, String original) {
        String core = LIFECYCLE.matcher(original).replaceFirst("");
        return Pattern.compile("(^|[-_.])" + Pattern.quote(core) + "($|[-_.]\\D)")
                .matcher(index)
                .find();
    }
}
