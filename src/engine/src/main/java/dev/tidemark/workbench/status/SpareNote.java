package dev.tidemark.workbench.status;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.status.Logbook;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.wiring.Connectors;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the webhook has heard while the destination cannot be reached, kept in the staging bucket. A cloud job has no home
 * that lasts, and would else tell of a missing permission at every run. It holds a code and a time, and no message. A
 * bucket that fails too is passed over.
 */
record SpareNote(Subject subject, Secrets secrets, Backoff backoff) {
    private static final Logger LOG = LoggerFactory.getLogger(SpareNote.class);

    Optional<Logbook.Told> read() {
        return with((store, name) -> store.get(name).map(text -> Json.read(text, Logbook.Told.class)));
    }

    void write(Logbook.Told told) {
        with((store, name) -> {
            store.put(name, Json.write(told));
            return Optional.empty();
        });
    }

    void remove() {
        with((store, name) -> {
            store.delete(name);
            return Optional.empty();
        });
    }

    private Optional<Logbook.Told> with(BiFunction<Store, String, Optional<Logbook.Told>> work) {
        Destination destination = subject.destination();
        if (destination == null
                || subject.settings().webhook() == null
                || !(subject.staging() instanceof Export.Staging.Bucket bucket)) {
            return Optional.empty();
        }
        try (Store store = Connectors.store(bucket, destination, secrets, backoff.brief())) {
            return work.apply(store, "_told/" + Words.digest(destination.identity(), 16) + ".json");
        } catch (TidemarkException | UncheckedIOException e) {
            LOG.debug("The staging bucket's note cannot be used", e);
            return Optional.empty();
        }
    }
}
