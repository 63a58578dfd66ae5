/** The views that an export asks for beside its table. */
@NullMarked
package dev.tidemark.internal.table.view;

import org.jspecify.annotations.NullMarked;
