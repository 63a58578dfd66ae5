/** The one flow that keeps a whole database in a warehouse. */
@NullMarked
package dev.tidemark.desktop.keep;

import org.jspecify.annotations.NullMarked;
