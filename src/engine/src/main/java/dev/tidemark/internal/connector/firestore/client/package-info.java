/** The calls to Firestore: its channel, queries, replies and values, what they are billed, and their failures. */
@NullMarked
package dev.tidemark.internal.connector.firestore.client;

import org.jspecify.annotations.NullMarked;
