/** Moves staged rows into the table in one fenced transaction. */
@NullMarked
package dev.tidemark.internal.export.publish;

import org.jspecify.annotations.NullMarked;
