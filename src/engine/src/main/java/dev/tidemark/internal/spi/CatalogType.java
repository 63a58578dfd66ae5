package dev.tidemark.internal.spi;

import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.SourceSettings;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Retries;

/** A kind of source that has connections, and lists what they offer for export. */
public interface CatalogType<S extends SourceSettings> extends SourceType<S> {
    /** The key that takes the name of a {@link Catalog.Entry}. */
    Key<?> entryKey();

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
