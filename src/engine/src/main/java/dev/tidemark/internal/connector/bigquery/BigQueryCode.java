package dev.tidemark.internal.connector.bigquery;

import dev.tidemark.api.Code;

enum BigQueryCode implements Code {
    BILLING_NOT_ENABLED,
    BYTES_BILLED_LIMIT,
    RESOURCES_EXCEEDED,
    TABLE_EXPIRES,
    TABLE_STREAMED,
    TOO_MANY_PARTITIONS
}
