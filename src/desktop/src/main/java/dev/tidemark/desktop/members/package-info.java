/** The tab that lists the collections of a file of many, and decides about them. */
@NullMarked
package dev.tidemark.desktop.members;

import org.jspecify.annotations.NullMarked;
