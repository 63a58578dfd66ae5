package dev.tidemark.internal.connector.bigquery;

import dev.tidemark.internal.spi.result.Results;

/** On demand, for regions in the United States, as of December 2026. */
final class BigQueryPrices {
    static final Results.Prices LIST = new Results.Prices(6.25 / (1L << 40), 1.10 / (1L << 40), 0.12 / (1L << 30));

    private BigQueryPrices() {}
}
