/** What a connector registers. The packages below hold what it implements. */
@NullMarked
package dev.tidemark.internal.spi;

import org.jspecify.annotations.NullMarked;
