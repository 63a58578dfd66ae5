/** The runs that were made on this machine, and their progress. */
@NullMarked
package dev.tidemark.workbench.history;

import org.jspecify.annotations.NullMarked;
