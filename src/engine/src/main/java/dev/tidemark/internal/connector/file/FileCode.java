package dev.tidemark.internal.connector.file;

import dev.tidemark.api.Code;

/** The failures and warnings that only files have. */
enum FileCode implements Code {
    /** A record is no JSON object, or the file is damaged. */
    BAD_RECORD,
    RECORD_WITHOUT_ID,
    NO_FILE_MATCHES
}
