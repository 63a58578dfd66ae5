/** Shows and checks what a run would do, without writing. */
@NullMarked
package dev.tidemark.internal.export.preview;

import org.jspecify.annotations.NullMarked;
