package dev.tidemark.internal.secret;

import com.github.javakeyring.PasswordAccessException;
import dev.tidemark.api.TidemarkException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The system's keychain. One that is locked, or whose question the user refuses, never passes for an empty one. */
public final class SystemKeyring {
    /** A service can start at login before the keychain does, so its absence is believed only for this long. */
    private static final Duration ABSENCE_KEPT = Duration.ofSeconds(10);

    /**
     * A keychain that was restarted, as at a new login, fails like a locked one until it gets a new connection. That is
     * the last resort: on any connection but its first, the library waits two minutes for a question that was answered.
     */
    private static final Duration RECONNECT_AFTER = Duration.ofMinutes(1);

    private interface Access<T> {
        T to(KeyringEntries entries) throws PasswordAccessException;
    }

    private final Supplier<Optional<KeyringEntries>> connector;
    private final InstantSource clock;
    private Optional<KeyringEntries> connected = Optional.empty();
    private Instant nextAttempt = Instant.MIN;
    private @Nullable Instant failingSince;

    public SystemKeyring() {
        this(NativeEntries::connect, InstantSource.system());
    }

    SystemKeyring(Supplier<Optional<KeyringEntries>> connector, InstantSource clock) {
        this.connector = connector;
        this.clock = clock;
    }

    public synchronized boolean isAvailable() {
        if (connected.isEmpty() && !clock.instant().isBefore(nextAttempt)) {
            connected = connector.get();
            nextAttempt = connected.isEmpty() ? clock.instant().plus(ABSENCE_KEPT) : Instant.MIN;
        }
        return connected.isPresent();
    }

    /** Empty if there is no keychain, or if it is open and has no such entry. */
    public synchronized Optional<String> read(String name) {
        return isAvailable() ? access("read", name, entries -> find(entries, name)) : Optional.empty();
    }

    public synchronized void write(String name, String secret) {
        access("change", name, entries -> store(entries, name, secret));
    }

    public synchronized void delete(String name) {
        access("delete", name, entries -> {
            if (find(entries, name).isPresent()) {
                entries.delete(name);
            }
            return name;
        });
    }

    /** A locked wallet says that it has no such entry. Only an open one also takes an entry and gives it back. */
    private static Optional<String> find(KeyringEntries entries, String name) throws PasswordAccessException {
        Optional<String> secret = entries.get(name);
        if (secret.isPresent()) {
            return secret;
        }
        entries.delete(store(entries, "probe-" + UUID.randomUUID(), "open"));
        // It may have been unlocked only for the probe.
        return entries.get(name);
    }

    private static String store(KeyringEntries entries, String name, String secret) throws PasswordAccessException {
        entries.set(name, secret);
        if (!entries.get(name).equals(Optional.of(secret))) {
            throw new PasswordAccessException("The entry was not kept");
        }
        return name;
    }

    private void noteFailure() {
        if (failingSince == null) {
            failingSince = clock.instant();
        } else if (clock.instant().isAfter(failingSince.plus(RECONNECT_AFTER))) {
            connected = Optional.empty();
            failingSince = null;
        }
    }

    private <T> T access(String verb, String name, Access<T> access) {
        try {
            if (!isAvailable()) {
                throw new PasswordAccessException("The keychain is gone");
            }
            T result = access.to(connected.orElseThrow());
            failingSince = null;
            return result;
        } catch (TidemarkException e) {
            throw e;
        } catch (PasswordAccessException | RuntimeException e) {
            // On Linux a refusal surfaces as whatever the library trips over.
            noteFailure();
            throw SecretCode.KEYCHAIN_LOCKED.unavailable(
                    "The keychain did not let Tidemark " + verb + " the entry " + name
                            + ". It is locked, or access was refused.",
                    "Unlock it and allow access, or set the environment variable " + Secrets.variableFor(name) + ".",
                    e);
        }
    }
}
