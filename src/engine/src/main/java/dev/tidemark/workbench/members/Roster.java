package dev.tidemark.workbench.members;

import dev.tidemark.internal.exportfile.MemberNames;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has been found in one source and decided for one set of tables. It holds nothing that a file says, so an edit of
 * the file shows at once, and two files may divide a database between them. It is stored, so it is a format.
 *
 * @param version counts the changes; 0 before the first
 * @param writers the ids of the latest changes, by which a writer tells whether its own was kept
 * @param entries every collection that was ever taken or has matched a rule, by the {@link MemberNames#shape} of its path
 * @param searches the last one for each selection of collections
 * @param begun the selections that have had their first pass
 */
record Roster(
        int format,
        long version,
        List<String> writers,
        Map<String, Entry> entries,
        Map<String, LastSearch> searches,
        Set<String> begun) {
    static final int FORMAT = 2;
    static final Roster EMPTY = new Roster(FORMAT, 0, List.of(), Map.of(), Map.of(), Set.of());

    private static final int WRITERS_KEPT = 10;

    /** Where a collection stands with the user's consent. */
    enum Consent {
        /** No file has taken it yet. */
        OPEN,
        GIVEN,
        /** Held by {@code new: hold}. */
        ASKED_FOR,
        TOO_LARGE,
        TOO_MANY,
        /** Its table exists, and was filled under masks that the member lacks. */
        UNMASKS,
        /** It overlaps or seems to copy an earlier member, whose override or exception does not fit it. */
        ESCAPES_RULES;

        boolean isHeld() {
            return this != OPEN && this != GIVEN;
        }
    }

    /** @param unmatched the rules that fitted nothing even so, for which it is no use searching again */
    record LastSearch(Instant at, String summary, boolean complete, List<String> unmatched) {}

    /**
     * @param cursor empty for none, and null while none has been chosen
     * @param vanished whether the source lacks it, or has no document to choose its cursor by
     * @param announced the status that the user was last told of
     */
    record Entry(
            String path,
            Consent consent,
            @Nullable String cursor,
            @Nullable Long documents,
            boolean vanished,
            Member.@Nullable Status announced) {
        static Entry found(String path) {
            return new Entry(path, Consent.OPEN, null, null, false, null);
        }

        Entry spelled(String other) {
            return new Entry(other, consent, cursor, documents, vanished, announced);
        }

        Entry withConsent(Consent other) {
            return new Entry(path, other, cursor, documents, vanished, announced);
        }

        Entry withCursor(@Nullable String other) {
            return new Entry(path, consent, other, documents, vanished, announced);
        }

        Entry withDocuments(@Nullable Long count) {
            return new Entry(path, consent, cursor, count, vanished, announced);
        }

        Entry withVanished(boolean gone) {
            return new Entry(path, consent, cursor, documents, gone, announced);
        }

        Entry withAnnounced(Member.Status status) {
            return new Entry(path, consent, cursor, documents, vanished, status);
        }
    }

    List<String> paths() {
        return entries.values().stream().map(Entry::path).toList();
    }

    boolean knows(String path) {
        return entries.containsKey(MemberNames.shape(path));
    }

    /** With these in place of the entries for the same collections. */
    Roster with(List<Entry> changed) {
        Map<String, Entry> all = new TreeMap<>(entries);
        changed.forEach(entry -> all.put(MemberNames.shape(entry.path()), entry));
        return new Roster(format, version, writers, all, searches, begun);
    }

    Roster withSearch(String selection, LastSearch search) {
        Map<String, LastSearch> all = new TreeMap<>(searches);
        all.put(selection, search);
        return new Roster(format, version, writers, entries, all, begun);
    }

    Roster withBegun(String selection) {
        Set<String> all = new TreeSet<>(begun);
        all.add(selection);
        return new Roster(format, version, writers, entries, searches, all);
    }

    /** The next version. */
    Roster writtenBy(String writer) {
        List<String> latest = Stream.concat(Stream.of(writer), writers.stream())
                .limit(WRITERS_KEPT)
                .toList();
        return new Roster(FORMAT, version + 1, latest, entries, searches, begun);
    }
}
