/** Text that the window and the commands share. */
@NullMarked
package dev.tidemark.workbench.text;

import org.jspecify.annotations.NullMarked;
