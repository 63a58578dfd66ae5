package dev.tidemark.internal.spi.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a connection offers for export. */
public interface Catalog extends AutoCloseable {
    /**
     * @param name what an export file takes as {@code collection} or {@code index}, wildcards included
     * @param kind such as collection, index, alias or data stream
     * @param documents null when it could not be counted
     */
    record Entry(String name, String kind, @Nullable Long documents) {}

    /** Top-level collections, or indices, aliases and data streams, by name. */
    List<Entry> list();

    /** The subcollections found under some of a collection's documents. */
    default List<Entry> children(String name) {
        return List.of();
    }

    @Override
    void close();
}
