package dev.tidemark.internal.support;

import dev.tidemark.api.RunEvent;
import dev.tidemark.api.Warning;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes an operation's progress to its listener, one event at a time, and keeps what the summary needs. */
public final class Events implements Retries.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Events.class);
    private static final ThreadLocal<Integer> BATCH = new ThreadLocal<>();

    private final Consumer<RunEvent> listener;
    private final Set<Warning> warnings = new LinkedHashSet<>();
    private final LongAdder read = new LongAdder();
    private boolean ended;

    public Events(Consumer<RunEvent> listener) {
        this.listener = listener;
    }

    public static Events unheard() {
        return new Events(event -> {});
    }

    /** A listener that fails does not fail the run. */
    public synchronized void send(RunEvent event) {
        try {
            if (!ended) {
                ended = event instanceof RunEvent.Finished;
                listener.accept(event);
            }
        } catch (RuntimeException e) {
            LOG.warn("A progress listener failed", e);
        }
    }

    /** Threads that outlive a stop are heard no more. */
    public synchronized void end() {
        ended = true;
    }

    public void stage(RunEvent.Stage stage) {
        send(new RunEvent.StageChanged(stage));
    }

    public synchronized void warn(Warning warning) {
        if (warnings.add(warning)) {
            send(new RunEvent.Warned(warning));
        }
    }

    public List<String> warnings() {
        return Warning.messages(warningDetails());
    }

    public synchronized List<Warning> warningDetails() {
        return List.copyOf(warnings);
    }

    public long documentsRead() {
        return read.sum();
    }

    @Override
    public void retrying(String problem, int attempt, Duration delay) {
        send(new RunEvent.Retrying(BATCH.get(), problem, attempt, delay));
    }

    public void documentsRead(long count) {
        read.add(count);
    }

    public void documentRead() {
        read.increment();
    }

    /** Retries on this thread show beside the batch until the work returns. */
    public <T> T forBatch(int number, Supplier<T> work) {
        BATCH.set(number);
        try {
            return work.get();
        } finally {
            BATCH.remove();
        }
    }
}
