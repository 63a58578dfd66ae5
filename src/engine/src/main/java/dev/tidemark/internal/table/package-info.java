/** The destination table, its state and its views, and the SQL that reads and changes them. */
@NullMarked
package dev.tidemark.internal.table;

import org.jspecify.annotations.NullMarked;
