/** Plans how a table and its backups come in line with changed field settings, and writes the SQL for it. */
@NullMarked
package dev.tidemark.internal.table.migration;

import org.jspecify.annotations.NullMarked;
