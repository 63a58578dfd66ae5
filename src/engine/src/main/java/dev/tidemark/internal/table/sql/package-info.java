/** The SQL that compares staged rows with a table and writes them. It makes text, and calls nothing. */
@NullMarked
package dev.tidemark.internal.table.sql;

import org.jspecify.annotations.NullMarked;
