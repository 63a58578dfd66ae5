package dev.tidemark.internal.connector.firestore;

import com.google.common.primitives.Longs;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.connector.firestore.client.Database;
import dev.tidemark.internal.connector.firestore.client.FirestoreChannel;
import dev.tidemark.internal.connector.firestore.client.FirestoreCode;
import dev.tidemark.internal.connector.firestore.client.Parallel;
import dev.tidemark.internal.connector.firestore.reading.Selection;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.support.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One walk down the collections that some patterns stand for, a level at a time. Firestore lists subcollections only for
 * one document at a time, and bills a read for each. So a large collection is judged by a sample.
 */
final class CollectionSearch {
    /** A subcollection that one document in 300 has escapes a sample of this size once in 800 searches. */
    static final int DOCUMENTS_PER_PATH = 2_000;

    /** About six cents. */
    static final long MOST_READS = 200_000;

    /** One to learn a document's name, and one to ask it. */
    private static final int READS_PER_DOCUMENT = 2;

    private static final int PATHS_NAMED = 3;

    /**
     * @param collections the full names of those on the path that were met
     * @param patterns those that stand for the path, or may for one below it
     */
    private record Node(List<String> path, List<String> collections, List<CollectionPattern> patterns) {
        String name() {
            return String.join("/", path);
        }
    }

    private final Database database;
    private final FirestoreSettings.Server server;
    private final long mostReads;
    private final long readsBefore;
    private final List<String> sampled = new ArrayList<>();
    private final Set<Warning> warnings = new LinkedHashSet<>();
    private long asked;
    private int searched;

    CollectionSearch(Database database, FirestoreSettings.Server server, long mostReads) {
        this.database = database;
        this.server = server;
        this.mostReads = mostReads;
        readsBefore = database.billedReads();
    }

    /** As {@link Catalog#expand}. A path that a pattern names outright keeps that pattern's spelling. */
    Catalog.Expansion expand(List<CollectionPattern> patterns, Predicate<String> excepted, boolean search) {
        List<CollectionPattern> paths =
                patterns.stream().filter(CollectionPattern::isPath).toList();
        List<CollectionPattern> open =
                patterns.stream().filter(pattern -> !pattern.isPath()).toList();
        Set<String> names = new TreeSet<>();
        paths.forEach(path -> names.add(path.path()));
        List<Node> level = open.isEmpty() ? List.of() : below(List.of(), List.of(FirestoreChannel.root(server)), open);
        while (!level.isEmpty()) {
            level.stream()
                    .filter(node -> node.patterns().stream().anyMatch(pattern -> pattern.matches(node.path())))
                    .filter(node -> paths.stream().noneMatch(path -> path.matches(node.path())))
                    .forEach(node -> names.add(node.name()));
            level = next(
                    level.stream().filter(node -> !excepted.test(node.name())).toList(), search);
        }
        boolean didSearch = search && patterns.stream().anyMatch(CollectionPattern::needsSearch);
        return new Catalog.Expansion(
                List.copyOf(names),
                didSearch ? new Catalog.Search(summary(), sampled.isEmpty(), reads()) : null,
                List.copyOf(warnings));
    }

    /** A level may spend half of what is left, so that the levels below it are searched too. */
    private List<Node> next(List<Node> level, boolean search) {
        long ceiling = reads() + (mostReads - reads()) / 2;
        List<Node> next = new ArrayList<>();
        for (int i = 0; i < level.size(); i++) {
            Node node = level.get(i);
            int place = node.path().size();
            List<CollectionPattern> anyDocument = new ArrayList<>();
            Map<String, List<CollectionPattern>> byDocument = new TreeMap<>();
            for (CollectionPattern pattern : node.patterns()) {
                if (!pattern.isOpen(place)) {
                    byDocument
                            .computeIfAbsent(pattern.segments().get(place), id -> new ArrayList<>())
                            .add(pattern);
                } else if (pattern.reachesBelow(place)) {
                    anyDocument.add(pattern);
                }
            }
            byDocument.forEach((id, patterns) -> next.addAll(below(
                    append(node.path(), id),
                    node.collections().stream()
                            .map(collection -> collection + "/" + id)
                            .toList(),
                    patterns)));
            if (search && !anyDocument.isEmpty()) {
                long share = (ceiling - reads()) / (level.size() - i) / READS_PER_DOCUMENT;
                next.addAll(below(
                        append(node.path(), wildcard(node.path(), anyDocument)),
                        parents(node, Longs.constrainToRange(share, 0, DOCUMENTS_PER_PATH)),
                        anyDocument));
            }
        }
        return next;
    }

    private List<String> parents(Node node, long most) {
        ParentSample sample = ParentSample.take(
                database,
                new Selection(new FirestoreSettings(server, node.name(), false, List.of())),
                node.collections(),
                (int) most);
        searched++;
        asked += sample.names().size();
        if (!sample.whole()) {
            sampled.add(node.name());
        }
        return sample.names();
    }

    private List<Node> below(List<String> parentPath, List<String> parents, List<CollectionPattern> patterns) {
        List<List<String>> ids = Parallel.map(parents, database::collections);
        Map<String, List<String>> collections = new TreeMap<>();
        for (int i = 0; i < parents.size(); i++) {
            for (String id : ids.get(i)) {
                collections.computeIfAbsent(id, unused -> new ArrayList<>()).add(parents.get(i) + "/" + id);
            }
        }
        List<Node> nodes = new ArrayList<>();
        collections.forEach((id, names) -> {
            Node node = new Node(
                    append(parentPath, id),
                    names,
                    patterns.stream()
                            .filter(pattern -> pattern.admits(parentPath.size(), id))
                            .toList());
            if (node.patterns().isEmpty()) {
                return;
            } else if (Selection.isWildcard(id)) {
                warnings.add(FirestoreCode.COLLECTION_LEFT_OUT.warning("The collection " + node.name()
                        + " is left out, since its id would be read as a wildcard. Export it as a collectionGroup."));
            } else {
                nodes.add(node);
            }
        });
        return nodes;
    }

    private String summary() {
        String effort = "The search for subcollections asked " + Words.count(asked, "document") + " in "
                + Words.count(searched, "collection") + ", for " + Words.count(reads(), "read") + ". ";
        if (sampled.isEmpty()) {
            return effort + "That was every document.";
        }
        int more = sampled.size() - PATHS_NAMED;
        return effort + "It asked only a sample of "
                + String.join(", ", sampled.subList(0, Math.min(PATHS_NAMED, sampled.size())))
                + (more > 0 ? " and " + more + " more" : "")
                + ", where it can miss a rare subcollection. One that is named by its path is always exported.";
    }

    private long reads() {
        return database.billedReads() - readsBefore;
    }

    /** As a pattern calls it, if one does. */
    private static String wildcard(List<String> path, List<CollectionPattern> patterns) {
        return patterns.stream()
                .flatMap(
                        pattern -> pattern.segments().stream().skip(path.size()).limit(1))
                .filter(segment -> Selection.isWildcard(segment) && !path.contains(segment))
                .findFirst()
                .orElseGet(() -> FirestoreNames.wildcard(path));
    }

    private static List<String> append(List<String> path, String segment) {
        return Stream.concat(path.stream(), Stream.of(segment)).toList();
    }
}
