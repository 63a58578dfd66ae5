/** Turns documents into rows: masking, the transform and the table's layout. */
@NullMarked
package dev.tidemark.internal.export.convert;

import org.jspecify.annotations.NullMarked;
