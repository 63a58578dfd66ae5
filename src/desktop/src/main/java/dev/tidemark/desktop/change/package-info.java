/** The dialog that shows what a migration or an erasure would do, and does it. */
@NullMarked
package dev.tidemark.desktop.change;

import org.jspecify.annotations.NullMarked;
