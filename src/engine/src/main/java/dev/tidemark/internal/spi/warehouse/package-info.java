/** What the engine asks of a warehouse. */
@NullMarked
package dev.tidemark.internal.spi.warehouse;

import org.jspecify.annotations.NullMarked;
