/** The operations on an export, and the steps that they share. */
@NullMarked
package dev.tidemark.internal.export;

import org.jspecify.annotations.NullMarked;
