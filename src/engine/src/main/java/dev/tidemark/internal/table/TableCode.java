package dev.tidemark.internal.table;

import dev.tidemark.api.Code;

/** What can be wrong with a destination table. */
public enum TableCode implements Code {
    /** The table was filled under settings that give its rows another meaning. */
    SETTINGS_CHANGED,
    HASH_KEY_CHANGED,
    MIGRATION_UNFINISHED,
    /** The table's columns or options do not let Tidemark write to it. */
    TABLE_UNFIT,
    /** A new table in its place would show more to its readers. */
    TABLE_PROTECTED,
    STATE_OF_OTHER_TABLE,
    CANNOT_ADOPT,
    TABLE_ADOPTED,
    BACKUP_KEPT,
    FOREIGN_VIEW
}
