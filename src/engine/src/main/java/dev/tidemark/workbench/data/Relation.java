package dev.tidemark.workbench.data;

/** A table or view of an export, by its own name. */
public record Relation(String name, Kind kind) {
    public enum Kind {
        /** Each live document once. */
        LATEST,
        /** Every stored version, deletes included. */
        HISTORY,
        VIEW
    }
}
