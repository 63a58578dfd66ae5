package dev.tidemark.internal.connector.bigquery;

import dev.tidemark.api.Code;

enum BigQueryCode implements Code {
    BILLING_NOT_ENABLED,
    BYTES_BILLED_LIMIT,
    RESOURCES_EXCEEDED,
    /** The rows of an unload were not compared with a count. */
    ROWS_NOT_COUNTED,
    TABLE_EXPIRES,
    TABLE_STREAMED,
    TOO_MANY_PARTITIONS
}
