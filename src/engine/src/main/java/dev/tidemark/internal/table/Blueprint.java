package dev.tidemark.internal.table;

import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.schema.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The shape of the rows that are about to be staged.
 *
 * @param schema frozen while they are read
 * @param foreignColumns another tool made the table's columns, or all of a changelog's rows
 */
public record Blueprint(@Nullable Cursor cursor, Schema schema, boolean foreignColumns) {}
