package dev.tidemark.internal.spi;

import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.ResultCatalog;
import dev.tidemark.internal.spi.result.Results;
import dev.tidemark.internal.support.Retries;

/** A warehouse that an unload can read. */
public interface ResultType extends ConnectorType {
    /** Makes no call. */
    Results results(Unload.Source source, String export, Secrets secrets, Retries retries);

    /** Makes no call. */
    ResultCatalog catalog(Unload.Server server, Secrets secrets, Retries retries);
}
