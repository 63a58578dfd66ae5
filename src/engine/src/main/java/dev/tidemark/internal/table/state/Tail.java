package dev.tidemark.internal.table.state;

import org.jspecify.annotations.Nullable;

/**
 * A table beside the destination into which a follower streams changes and its position.
 *
 * @param changelogStream where changes are streamed into the destination itself, so that the tail holds positions alone
 * @param keys recorded, since whoever folds the tail may have other settings by then
 * @param folded how many of its rows, from the first, have been folded
 */
public record Tail(String table, String stream, @Nullable String changelogStream, Keys keys, long folded) {
    public enum Keys {
        /** Each key is one document's. */
        NAMES,
        FIELDS,
        /** Fields are the key, and {@code _id} tells apart the documents that share one. */
        FIELDS_AND_IDS
    }

    public boolean holdsChanges() {
        return changelogStream == null;
    }

    public Tail foldedUpTo(long rows) {
        return new Tail(table, stream, changelogStream, keys, rows);
    }
}
