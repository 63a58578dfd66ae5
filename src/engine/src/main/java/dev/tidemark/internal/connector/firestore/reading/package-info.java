/** Which documents an export names, and how they are counted, sampled and cut into batches. */
@NullMarked
package dev.tidemark.internal.connector.firestore.reading;

import org.jspecify.annotations.NullMarked;
