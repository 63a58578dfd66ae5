/** Turns Firestore's Listen call into a feed of changes, in flat memory. */
@NullMarked
package dev.tidemark.internal.connector.firestore.listening;

import org.jspecify.annotations.NullMarked;
