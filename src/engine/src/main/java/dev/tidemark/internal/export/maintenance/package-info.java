/** Changes rows that are published already: migration and erasure. */
@NullMarked
package dev.tidemark.internal.export.maintenance;

import org.jspecify.annotations.NullMarked;
