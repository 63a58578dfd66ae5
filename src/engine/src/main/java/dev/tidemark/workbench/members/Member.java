package dev.tidemark.workbench.members;

import dev.tidemark.api.Warning;
import dev.tidemark.workbench.editing.ExportRef;
import org.jspecify.annotations.Nullable;

/**
 * One collection or index of a file of many.
 *
 * @param path as a single export would name it, such as <code>users/{user}/badges</code>
 * @param cursor null if it has none, or none has been chosen yet
 * @param documents as counted when it appeared; null if it was not counted
 * @param reason why it is not active
 */
public record Member(
        ExportRef ref,
        String path,
        Status status,
        @Nullable String cursor,
        @Nullable Long documents,
        @Nullable Warning reason) {
    public enum Status {
        ACTIVE,
        /** It gets no table until someone admits it. */
        HELD,
        /** It has no documents yet, and so no table: without them its cursor could not be chosen. */
        EMPTY,
        /** The source no longer has it. Its table stays as it was. */
        VANISHED,
        /** It fails until the file gives it, or the other member, another name. */
        COLLIDES
    }

    /** Whether a pass takes it. One that collides is taken so that it fails, and is not overlooked. */
    public boolean isInPass() {
        return status == Status.ACTIVE || status == Status.COLLIDES;
    }
}
