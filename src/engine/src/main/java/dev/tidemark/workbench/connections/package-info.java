/** Saved connections, and signing in to them. */
@NullMarked
package dev.tidemark.workbench.connections;

import org.jspecify.annotations.NullMarked;
