/** Decides what an operation reads and into which columns. It writes nothing. */
@NullMarked
package dev.tidemark.internal.export.plan;

import org.jspecify.annotations.NullMarked;
