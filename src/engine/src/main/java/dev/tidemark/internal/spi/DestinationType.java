package dev.tidemark.internal.spi;

import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Retries;

/** A kind of destination. The engine asks its settings, {@code D}, for prices, grants and abilities. */
public interface DestinationType<D extends Destination> extends ConnectorType {
    Class<D> settingsClass();

    /** The key that names the table, which {@code init} writes as {@code table} or {@code dataset.table}. */
    Key<?> tableKey();

    /** Touches no service, and fetches no secret. The section has only known keys, and keeps their rules. */
    D read(Section destination, Destination.Mode mode);

    /**
     * Makes no call.
     *
     * @param export the name that its jobs are labelled with; empty for none
     */
    Warehouse open(D settings, String export, Secrets secrets, Retries retries);
}
