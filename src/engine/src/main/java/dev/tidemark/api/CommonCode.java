package dev.tidemark.api;

/** Codes that mean the same for every source and destination. */
public enum CommonCode implements Code {
    /** A value in an export file or a connection is wrong, or does not fit the source or the table. */
    INVALID_SETTING,
    /** An option of one run or command is wrong, or does not apply. */
    INVALID_OPTION,
    /** Something would be removed for good, and nobody has agreed to that. */
    NOT_CONFIRMED,
    /** Credentials are missing, have expired or were refused. */
    UNAUTHENTICATED,
    PERMISSION_DENIED,
    NOT_FOUND,
    ALREADY_EXISTS,
    UNREACHABLE,
    TIMED_OUT,
    QUOTA_EXCEEDED,
    /** A service refused a request for a reason that has no code of its own. */
    REQUEST_REFUSED,
    /** A service failed, or gave an answer that cannot be understood. */
    SERVICE_ERROR,
    /** A local file cannot be read or written. */
    FILE_ERROR,
    /** Staged work is gone or cannot be read. */
    STAGING_DAMAGED,
    /** A later release stored it. */
    NEWER_FORMAT,
    OUT_OF_MEMORY,
    /** A fault of Tidemark's own. */
    INTERNAL_ERROR,
    STOPPED,
    /** It was recorded before there were codes, or a program made it without one. */
    UNSPECIFIED
}
