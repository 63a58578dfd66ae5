/** Finds and removes what Tidemark has made for an export. */
@NullMarked
package dev.tidemark.internal.export.remove;

import org.jspecify.annotations.NullMarked;
