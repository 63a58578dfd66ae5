package dev.tidemark.testkit.google;

/** The kinds of request that the stand-in tells apart, for its log and for faults. */
public enum Call {
    DATASET_GET,
    DATASET_INSERT,
    DATASET_LIST,
    TABLE_GET,
    TABLE_INSERT,
    TABLE_PATCH,
    TABLE_DELETE,
    TABLE_LIST,
    TABLE_DATA,
    TABLE_PERMISSIONS,
    /** Starts a load job: {@code jobs.insert}, or the last chunk of an upload to BigQuery. */
    LOAD,
    /** Starts a query or a script: {@code jobs.insert} or {@code jobs.query}. */
    QUERY,
    DRY_RUN,
    JOB_GET,
    JOB_CANCEL,
    QUERY_RESULTS,
    /** {@code CreateReadSession} of the Storage Read API. */
    READ_SESSION,
    /** {@code ReadRows}: one attempt at one stream. */
    READ_ROWS,
    CREATE_WRITE_STREAM,
    GET_WRITE_STREAM,
    /** One request on a connection of {@code AppendRows}. A fault ends the connection. */
    APPEND_ROWS,
    FINALIZE_WRITE_STREAM,
    BUCKET_GET,
    BUCKET_PERMISSIONS,
    /** Completes an object: a one-request upload, or the last chunk of a resumable one. */
    OBJECT_INSERT,
    OBJECT_GET,
    OBJECT_READ,
    OBJECT_LIST,
    OBJECT_DELETE,
    /** Opens a resumable upload, to either service. */
    UPLOAD_START,
    /** A chunk before the last, or a question about an upload's progress. */
    UPLOAD_CHUNK,
    /** A request that the stand-in does not serve, or could not read. */
    UNKNOWN
}
