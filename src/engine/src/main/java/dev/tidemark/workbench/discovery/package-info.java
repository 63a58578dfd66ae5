/** What a connection offers for export. */
@NullMarked
package dev.tidemark.workbench.discovery;

import org.jspecify.annotations.NullMarked;
