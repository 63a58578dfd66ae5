package dev.tidemark.desktop.model;

import dev.tidemark.workbench.connections.Connection;
import org.jspecify.annotations.Nullable;

/**
 * A collection or an index of a source.
 *
 * @param narrowing null unless it was browsed, so that its cursor is still to be suggested
 */
public record Pick(
        Connection source, String entry, @Nullable Narrowing narrowing) {

    /** Each is empty for none. */
    public record Narrowing(String filter, String cursor, String start) {}

    public Pick(Connection source, String entry) {
        this(source, entry, null);
    }
}
