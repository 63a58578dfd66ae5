/** The state that a table keeps about its export. */
@NullMarked
package dev.tidemark.internal.table.state;

import org.jspecify.annotations.NullMarked;
