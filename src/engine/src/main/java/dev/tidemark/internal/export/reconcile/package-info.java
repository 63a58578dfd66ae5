/** Holds the source against the table before the publish, and gives the verdict. */
@NullMarked
package dev.tidemark.internal.export.reconcile;

import org.jspecify.annotations.NullMarked;
