/** Turns a hit's JSON into a document, as the index's mapping means it. */
@NullMarked
package dev.tidemark.internal.connector.elasticsearch.mapping;

import org.jspecify.annotations.NullMarked;
