/** Which members a file of many has: found in the source, remembered in the destination, and copied to the home. */
@NullMarked
package dev.tidemark.workbench.members;

import org.jspecify.annotations.NullMarked;
