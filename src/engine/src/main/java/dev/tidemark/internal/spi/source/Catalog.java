package dev.tidemark.internal.spi.source;

import dev.tidemark.api.Warning;
import dev.tidemark.internal.support.Globs;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a connection offers for export. */
public interface Catalog extends AutoCloseable {
    /**
     * @param name what an export file takes as {@code collection} or {@code index}, wildcards included
     * @param kind such as collection, index, alias or data stream
     * @param documents null when it could not be counted
     */
    record Entry(String name, String kind, @Nullable Long documents) {}

    /**
     * @param names each is the source of one table
     * @param search null if none was made
     */
    record Expansion(List<String> names, @Nullable Search search, List<Warning> warnings) {}

    /**
     * @param summary sentences that say how far it looked
     * @param complete what it did not find is not there
     */
    record Search(String summary, boolean complete, long reads) {}

    static boolean isEverything(String pattern) {
        return pattern.equals("*") || pattern.equals("**");
    }

    /** Top-level collections, or indices, aliases and data streams, by name. */
    List<Entry> list();

    /** As {@link #list}, but with each document in one entry, and one entry for what belongs in one table. */
    default List<Entry> whole() {
        return list();
    }

    /**
     * What the entries of a file of many stand for. One that names a single table is returned whether or not it exists.
     *
     * @param excepted such a name is returned, but nothing below it is searched
     * @param search also what only a search finds, which can bill many reads
     */
    default Expansion expand(List<String> patterns, Predicate<String> excepted, boolean search) {
        // What another entry takes must not get a second table.
        Predicate<String> named =
                name -> patterns.stream().anyMatch(other -> !isEverything(other) && Globs.matches(other, name));
        return new Expansion(
                patterns.stream()
                        .flatMap(pattern -> isEverything(pattern)
                                ? whole().stream().map(Entry::name).filter(named.negate())
                                : Stream.of(pattern))
                        .distinct()
                        .toList(),
                null,
                List.of());
    }

    /** The documents of one of {@link #expand}'s names: zero if it is gone, and null if they cannot be counted. */
    default @Nullable Long count(String name) {
        return list().stream()
                .filter(entry -> entry.name().equals(name))
                .findFirst()
                .orElse(new Entry(name, "", 0L))
                .documents();
    }

    /** The subcollections found under some of a collection's documents. */
    default List<Entry> children(String name) {
        return List.of();
    }

    @Override
    void close();
}
