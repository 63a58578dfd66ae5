package dev.tidemark.workbench.notices;

import dev.tidemark.internal.secret.Secret;
import dev.tidemark.workbench.editing.ExportRef;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Calls the addresses of dead man's switches. One export that is well must not cover for another that is not. */
final class Heartbeats {
    /** However many followers share an address. */
    private static final Duration FOLLOWERS_GAP = Duration.ofMinutes(1);

    private final Webhook webhook;
    private final InstantSource clock;
    private final Map<ExportRef, Secret> unwell = new ConcurrentHashMap<>();
    private final Map<Secret, Instant> called = new ConcurrentHashMap<>();

    Heartbeats(Webhook webhook, InstantSource clock) {
        this.webhook = webhook;
        this.clock = clock;
    }

    /** @param silenced the address that the export keeps from being called, if any */
    void note(ExportRef ref, @Nullable Secret silenced) {
        unwell.compute(ref, (key, before) -> silenced);
    }

    void retain(Predicate<ExportRef> kept) {
        unwell.keySet().removeIf(kept.negate());
    }

    void call(Secret address, boolean forFollowers) {
        Instant now = clock.instant();
        boolean early = forFollowers
                && now.isBefore(called.getOrDefault(address, Instant.MIN).plus(FOLLOWERS_GAP));
        if (!early && !unwell.containsValue(address)) {
            webhook.ping(address);
            called.put(address, now);
        }
    }
}
