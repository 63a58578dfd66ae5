package dev.tidemark.internal.schema;

import dev.tidemark.api.Code;

/** What can go wrong between a document and its row. */
public enum SchemaCode implements Code {
    VALUES_IN_EXTRA,
    DATES_LOOK_LIKE_SECONDS,
    /** The table has no column for a field, and the export does not allow a new one. */
    NEW_FIELD,
    NAMES_LOOK_LIKE_DATA,
    COLUMN_LIMIT,
    COLUMN_RENAMED,
    /** A chosen type contradicts the column's. */
    TYPE_CONFLICT,
    /** A rule under {@code fields} matches nothing in the sample. */
    IDLE_RULE,
    /** A document has no value in a key field. */
    MISSING_KEY
}
