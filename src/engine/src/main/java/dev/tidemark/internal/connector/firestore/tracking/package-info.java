/** Holds a collection against its table, by counts and an audit, each within a daily budget. */
@NullMarked
package dev.tidemark.internal.connector.firestore.tracking;

import org.jspecify.annotations.NullMarked;
