/** A source's documents and fields, before there is an export of them. */
@NullMarked
package dev.tidemark.desktop.browse;

import org.jspecify.annotations.NullMarked;
