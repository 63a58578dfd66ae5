package dev.tidemark.internal.spi;

import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.SourceSettings;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Retries;

/** A kind of source. The engine asks its settings, {@code S}, for prices, grants and abilities. */
public interface SourceType<S extends SourceSettings> extends ConnectorType {
    Class<S> settingsClass();

    /** Touches no service, and fetches no secret. The section has only known keys, and keeps their rules. */
    S read(Section source);

    /** How many read at once, unless the export says. */
    default int readers() {
        return 4;
    }

    /** Makes no call. The rest of the export may decide what the source fetches. */
    Source open(S settings, Export export, Secrets secrets, Retries retries);
}
