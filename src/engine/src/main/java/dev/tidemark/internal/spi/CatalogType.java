package dev.tidemark.internal.spi;

import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.SourceSettings;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Globs;
import dev.tidemark.internal.support.Retries;
import java.util.List;
import java.util.Optional;

/** A kind of source that has connections, and lists what they offer for export. */
public interface CatalogType<S extends SourceSettings> extends SourceType<S> {
    /** The key that takes the name of a {@link Catalog.Entry}. */
    Key<?> entryKey();

    /** The key that narrows an entry to some of its documents, and takes a line of text. */
    default Optional<Key<?>> filterKey() {
        return Optional.empty();
    }

    /** The key that takes the place of the {@link #entryKey} in a file of many. It is not among the {@link #keys}. */
    default Key<List<String>> membersKey() {
        return Key.of(
                "entries", Syntax.text().list(), "What is exported, each into a table of its own. * is everything.");
    }

    /** The keys that tell one server from another, where {@link SourceSettings#identity} does not. */
    default List<Key<?>> addressKeys() {
        return List.of();
    }

    /** The source of one member of such a file. */
    default Section member(Section source, String name) {
        return source.with(entryKey(), name);
    }

    /** Whether an entry of the {@link #membersKey} stands for names that only a search finds. */
    default boolean needsSearch(String pattern) {
        return false;
    }

    /** Whether a pattern stands for the name. */
    default boolean matches(String pattern, String name) {
        return Globs.matches(pattern, name);
    }

    /** Whether a pattern stands for the name, or for something that the name lies below. */
    default boolean covers(String pattern, String name) {
        return matches(pattern, name);
    }

    /** For people, such as "Collections". */
    String entriesLabel();

    /** Whether an entry may have {@link Catalog#children}. */
    default boolean hasChildren() {
        return false;
    }

    /** Makes no call. The section lacks the {@link #entryKey}. */
    Catalog catalog(Section connection, Secrets secrets, Retries retries);

    /** An entry's documents, to be sampled before there is an export of them. Makes no call. */
    Source entry(Section source, Secrets secrets, Retries retries);
}
