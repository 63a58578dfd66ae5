/** Keeps each table's logbook in its destination, and tells the table's health from it. */
@NullMarked
package dev.tidemark.internal.status;

import org.jspecify.annotations.NullMarked;
