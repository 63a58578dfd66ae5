package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.spi.warehouse.Rows;
import dev.tidemark.internal.support.Shared;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * BigQuery's time. Reading it takes a job: a reply's Date header has whole seconds, and comes from another clock than the
 * tables'. So the exports of a pass count on from one reading for a little while. The result is never later than the true
 * time, which is the safe side for dating a read.
 */
final class ServerClock implements AutoCloseable {
    private static final Duration TRUSTED = Duration.ofSeconds(10);
    private static final Shared<Optional<URI>, AtomicReference<@Nullable Reading>> READINGS =
            new Shared<>(Integer.MAX_VALUE, unused -> {});

    /** Timers stand still while a laptop sleeps, and its own clock can be set, so both have to agree. */
    private record Reading(Instant server, Instant local, long nanos) {
        Duration age() {
            return Duration.ofNanos(System.nanoTime() - nanos);
        }

        boolean isFresh() {
            return age().compareTo(TRUSTED) < 0
                    && Duration.between(local, Instant.now()).abs().compareTo(TRUSTED) < 0;
        }
    }

    private final @Nullable URI endpoint;
    private final Queries queries;
    private Shared<Optional<URI>, AtomicReference<@Nullable Reading>>.@Nullable Lease lease;

    ServerClock(@Nullable URI endpoint, Queries queries) {
        this.endpoint = endpoint;
        this.queries = queries;
    }

    Instant now() {
        AtomicReference<@Nullable Reading> shared = shared();
        Reading reading = shared.get();
        if (reading == null || !reading.isFresh()) {
            Rows clock = queries.select("SELECT CURRENT_TIMESTAMP() AS now", 1);
            reading = new Reading(
                    (Instant) requireNonNull(clock.values().get(0).get(0)), Instant.now(), System.nanoTime());
            shared.set(reading);
        }
        return reading.server().plus(reading.age()).truncatedTo(ChronoUnit.MICROS);
    }

    @Override
    public synchronized void close() {
        if (lease != null) {
            lease.close();
        }
    }

    private synchronized AtomicReference<@Nullable Reading> shared() {
        if (lease == null) {
            lease = READINGS.lease(Optional.ofNullable(endpoint), AtomicReference::new);
        }
        return lease.get();
    }
}
