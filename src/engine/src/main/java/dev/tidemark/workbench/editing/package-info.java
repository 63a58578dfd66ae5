/** Lists, writes and edits export files. */
@NullMarked
package dev.tidemark.workbench.editing;

import org.jspecify.annotations.NullMarked;
