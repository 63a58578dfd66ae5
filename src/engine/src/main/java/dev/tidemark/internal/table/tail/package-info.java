/** The tables that a follower streams changes into, the view that shows them with the table, and how they are folded. */
@NullMarked
package dev.tidemark.internal.table.tail;

import org.jspecify.annotations.NullMarked;
