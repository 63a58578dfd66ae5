package dev.tidemark.api;

import org.jspecify.annotations.Nullable;

/**
 * Something that exists for an export: a table or a view, its staged files, or its records in the home.
 *
 * @param name a table's with its dataset, or an address
 * @param count its rows, files or records; null for a view
 * @param removable false for a table that Tidemark did not create, which it never drops
 */
public record Artifact(Kind kind, String name, @Nullable Long count, boolean removable) {
    public enum Kind {
        TABLE,
        VIEW,
        BACKUP,
        /** A small table in which Tidemark remembers how far it has come. */
        STATE,
        /** The files and staging tables of unfinished runs. */
        STAGED,
        /** The runs that this machine has recorded. */
        RUNS
    }

    /** Whether both are the same thing, whatever it held at the time. */
    public boolean isSameAs(Artifact other) {
        return kind == other.kind && name.equals(other.name);
    }
}
