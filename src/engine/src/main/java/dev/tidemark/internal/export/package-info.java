/** The operations on an export. Each takes the same path: plan, stage, load, reconcile, publish. */
@NullMarked
package dev.tidemark.internal.export;

import org.jspecify.annotations.NullMarked;
