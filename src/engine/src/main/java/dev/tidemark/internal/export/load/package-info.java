/** Settles the schema and loads staged files into a staging table. */
@NullMarked
package dev.tidemark.internal.export.load;

import org.jspecify.annotations.NullMarked;
