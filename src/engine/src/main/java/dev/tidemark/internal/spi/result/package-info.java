/** What an unload asks of the service that it reads. */
@NullMarked
package dev.tidemark.internal.spi.result;

import org.jspecify.annotations.NullMarked;
