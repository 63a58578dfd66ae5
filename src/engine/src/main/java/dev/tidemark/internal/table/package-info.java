/** The destination table: its layouts, how it is found and adopted, and how it is kept in shape. */
@NullMarked
package dev.tidemark.internal.table;

import org.jspecify.annotations.NullMarked;
