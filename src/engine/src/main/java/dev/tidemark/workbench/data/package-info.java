/** Looks at data: a source's documents before there is an export, and a table's rows afterwards. */
@NullMarked
package dev.tidemark.workbench.data;

import org.jspecify.annotations.NullMarked;
