/** Searches the indices: points in time, pages, samples and cursors. */
@NullMarked
package dev.tidemark.internal.connector.elasticsearch.reading;

import org.jspecify.annotations.NullMarked;
