package dev.tidemark.internal.table.migration;

import dev.tidemark.api.Code;

/** What a migration can meet. */
public enum MigrationCode implements Code {
    /** The settings under {@code fields} ask for a change to stored values or their columns. */
    NEEDS_MIGRATION,
    /** The migration has come to remove more than was confirmed. */
    MIGRATION_CHANGED,
    CANNOT_MIGRATE,
    /** A reload applies new masks to the backups too. */
    BACKUPS_MASKED,
    /** Copies may remain where Tidemark cannot reach. */
    COPIES_REMAIN,
    VERSIONS_NOT_CARRIED
}
