package dev.tidemark.internal.settings;

import java.util.List;
import java.util.Optional;

/** The {@code source} section of an export. Each connector has a public record of its own for it. */
public interface SourceSettings {
    /** The name of its type, as files write it. */
    String type();

    /** Which documents these are, whatever the address and password. Stored in the state, so it is a format. */
    String identity();

    /** The filter in one spelling, or empty. Only its digest is stored. */
    String filter();

    /** For people. */
    String label();

    /** Whether the source tells of changes as they happen. */
    default boolean canBeFollowed() {
        return false;
    }

    /** Whether documents commonly leave the source because they are old, and not because they were deleted. */
    default boolean hasRetention() {
        return false;
    }

    /** Whether it is files on this machine, which no cloud job has, and whose records had no ids in format 1. */
    default boolean isFiles() {
        return false;
    }

    /** The roles in Google Cloud that reading it takes. */
    default List<Grant> grants() {
        return List.of();
    }

    /** Empty where a document's key is no path. */
    default Optional<DocumentPaths> paths() {
        return Optional.empty();
    }

    /** The list price of reading one document, in US dollars. */
    default double pricePerRead() {
        return 0;
    }
}
