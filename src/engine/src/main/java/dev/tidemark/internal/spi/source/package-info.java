/** What the engine asks of a source of documents. */
@NullMarked
package dev.tidemark.internal.spi.source;

import org.jspecify.annotations.NullMarked;
