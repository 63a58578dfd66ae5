/** What the engine asks of a place for files. */
@NullMarked
package dev.tidemark.internal.spi.store;

import org.jspecify.annotations.NullMarked;
