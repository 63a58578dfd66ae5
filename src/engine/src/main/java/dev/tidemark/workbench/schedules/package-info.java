/** Keeps the schedules of the home's exports. */
@NullMarked
package dev.tidemark.workbench.schedules;

import org.jspecify.annotations.NullMarked;
