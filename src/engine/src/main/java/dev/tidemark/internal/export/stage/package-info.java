/** Reads batches into files in the store, from which any machine can go on. */
@NullMarked
package dev.tidemark.internal.export.stage;

import org.jspecify.annotations.NullMarked;
