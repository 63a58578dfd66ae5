package dev.tidemark.workbench.data;

/** What someone wants to see of an export's table. */
public sealed interface Question {

    /**
     * The newest rows, and how many there are.
     *
     * @param search text that some value must hold, in any letter case; empty for none
     * @param condition in the destination's SQL; empty for none
     */
    record Rows(Relation relation, String search, String condition) implements Question {}

    /** The stored versions of the documents with this id or key. */
    record Versions(String id) implements Question {}

    record Sql(String text) implements Question {}
}
