package dev.tidemark.internal.wiring;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Events;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives every kind of run its first and last event, and turns its failure into a summary. */
final class Summaries {
    private static final Logger LOG = LoggerFactory.getLogger(Summaries.class);

    private Summaries() {}

    static RunSummary of(
            String export,
            String id,
            Events events,
            Runnable work,
            Function<@Nullable TidemarkException, RunSummary> outcome) {
        events.send(new RunEvent.Started(export, id));
        TidemarkException failure = null;
        try {
            work.run();
        } catch (TidemarkException e) {
            LOG.debug("The run did not succeed", e);
            failure = e;
        }
        RunSummary summary = outcome.apply(failure);
        events.send(new RunEvent.Finished(summary));
        return summary;
    }
}
