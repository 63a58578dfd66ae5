package dev.tidemark.internal.connector.firestore.client;

import dev.tidemark.api.Code;

/** The failures and warnings that are particular to Firestore. */
public enum FirestoreCode implements Code {
    INDEX_MISSING,
    INDEX_BUILDING,
    EDITION_UNKNOWN,
    REALTIME_UPDATES_OFF,
    LISTENER_NEVER_CURRENT,
    COLLECTION_EMPTY,
    COLLECTION_LEFT_OUT,
    OTHER_COLLECTIONS_BILLED,
    FULL_SCANS_BILLED,
    CURSOR_UNORDERED,
    CURSOR_MISSES_CHANGES
}
