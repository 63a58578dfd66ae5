/** The first page: every table with its health, and what can be done with many at once. */
@NullMarked
package dev.tidemark.desktop.overview;

import org.jspecify.annotations.NullMarked;
