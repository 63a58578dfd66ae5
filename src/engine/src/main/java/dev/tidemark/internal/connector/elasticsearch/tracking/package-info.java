/** Finds what has changed in the indices since the last run, and holds their counts against the table. */
@NullMarked
package dev.tidemark.internal.connector.elasticsearch.tracking;

import org.jspecify.annotations.NullMarked;
