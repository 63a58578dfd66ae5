package dev.tidemark.internal.connector.elasticsearch.client;

import dev.tidemark.api.Code;

/** The failures and warnings that only Elasticsearch and OpenSearch have. */
public enum SearchCode implements Code {
    WRONG_SERVER_TYPE,
    NOT_A_SEARCH_SERVER,
    SERVER_TOO_OLD,
    TLS_FAILED,
    CERTIFICATE_NOT_TRUSTED,
    CREDENTIALS_UNENCRYPTED,
    INDEX_CLOSED,
    INDICES_SKIPPED,
    MAPPINGS_HIDDEN,
    DOCUMENT_PAST_LIMIT,
    SOURCE_DISABLED,
    SOURCE_INCOMPLETE,
    REFRESH_DISABLED,
    NO_SEQUENCE_NUMBERS,
    CURSOR_PARTLY_INDEXED,
    CURSOR_IS_TEXT,
    DATE_FORMAT_MISTYPED
}
