package dev.tidemark.workbench.members;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.Warning;
import dev.tidemark.internal.exportfile.MemberNames;
import dev.tidemark.internal.exportfile.MemberSelection;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.support.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Brings a roster up to date with what the source has now. It decides nothing about the collections that it finds.
 *
 * @param searched whether subcollections were searched for
 */
record Listing(Membership membership, boolean searched, List<Warning> warnings) {
    /** The roster travels in one statement, and more than this many are rather ids that stand in a collection's place. */
    private static final int MOST_MEMBERS = 5_000;

    private static final Duration BETWEEN_SEARCHES = Duration.ofDays(1);

    static Listing of(Membership known, Catalog catalog, Instant now) {
        MemberSelection selection = known.file().selection();
        boolean search = isSearchDue(known, now);
        Catalog.Expansion found = catalog.expand(selection.patterns(), selection::excepts, search);

        Roster roster = known.roster().with(newcomers(known, found.names()));
        Set<String> present = found.names().stream().map(MemberNames::shape).collect(toSet());
        Membership listed = known.with(roster.with(roster.entries().values().stream()
                .filter(entry -> selection.takes(entry.path()))
                .map(entry -> entry.withVanished(!present.contains(MemberNames.shape(entry.path()))
                        && isGone(entry, selection, search, catalog)))
                .toList()));

        Catalog.Search made = found.search();
        if (search) {
            listed = listed.with(listed.roster()
                    .withSearch(
                            listed.selection(),
                            new Roster.LastSearch(
                                    now,
                                    made == null ? "" : made.summary(),
                                    made == null || made.complete(),
                                    listed.unmatchedRules())));
        }
        List<Warning> warnings = new ArrayList<>(found.warnings());
        selection
                .exceptedByNamesake(found.names())
                .forEach((path, rule) -> warnings.add(MemberMessages.exceptedByNamesake(path, rule)));
        return new Listing(listed, search, warnings);
    }

    /** A rule that was just written may be for a subcollection that is just as new. */
    static boolean isSearchDue(Membership known, Instant now) {
        if (!known.file().selection().needsSearch()) {
            return false;
        }
        Roster.LastSearch last = known.roster().searches().get(known.selection());
        return last == null
                || Duration.between(last.at(), now).abs().compareTo(BETWEEN_SEARCHES) >= 0
                || !last.unmatched().containsAll(known.unmatchedRules());
    }

    /** Of those that are left out, only as many are remembered as it takes to show that each rule has matched. */
    private static List<Roster.Entry> newcomers(Membership known, List<String> names) {
        MemberSelection selection = known.file().selection();
        List<String> taken = names.stream().filter(selection::takes).toList();
        if (taken.size() > MOST_MEMBERS) {
            throw MemberCode.TOO_MANY_MEMBERS.needsFix(
                    known.set().name() + " matches " + Words.count(taken.size(), "collection")
                            + ", and a file can have " + Words.count(MOST_MEMBERS, "member") + ".",
                    "Narrow its list, or add a pattern to except. A path with a wildcard puts many into one table.");
        }
        List<String> paths = new ArrayList<>(taken);
        selection
                .unmatched(known.roster().paths())
                .forEach(rule -> names.stream()
                        .filter(name -> selection.hasMatch(rule, name))
                        .findFirst()
                        .ifPresent(paths::add));
        return paths.stream()
                .filter(path -> !known.roster().knows(path))
                .map(Roster.Entry::found)
                .toList();
    }

    /** A search asks only some documents, so it proves nothing about a subcollection that it misses. A count does. */
    private static boolean isGone(Roster.Entry entry, MemberSelection selection, boolean searched, Catalog catalog) {
        if (selection.isAlwaysListed(entry.path())) {
            return true;
        } else if (!searched) {
            return entry.vanished();
        }
        Long documents = catalog.count(entry.path());
        return documents == null ? entry.vanished() : documents == 0;
    }
}
