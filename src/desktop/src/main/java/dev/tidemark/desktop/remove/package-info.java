/** The dialog that removes what Tidemark has made for an export. */
@NullMarked
package dev.tidemark.desktop.remove;

import org.jspecify.annotations.NullMarked;
