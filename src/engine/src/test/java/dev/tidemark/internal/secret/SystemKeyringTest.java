package dev.tidemark.internal.secret;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.javakeyring.PasswordAccessException;
import dev.tidemark.api.TidemarkException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SystemKeyringTest {
    private enum Lock {
        OPEN,
        /** As macOS does when its question is denied. */
        REFUSES,
        /** As the library does when GNOME's keyring stays locked. */
        TRIPS,
        /** As KWallet does. */
        SEEMS_EMPTY
    }

    /** Keeps text as Windows does: in UTF-16, and at most 1,280 characters of it. */
    private final class Wallet implements KeyringEntries {
        private final int login = logins;

        @Override
        public Optional<String> get(String name) throws PasswordAccessException {
            return isOpen() ? Optional.ofNullable(kept.get(name)) : Optional.empty();
        }

        @Override
        public void set(String name, String secret) throws PasswordAccessException {
            if (secret.length() > 1280 || writesLeft-- <= 0) {
                throw new PasswordAccessException("Error code 1783");
            } else if (isOpen()) {
                kept.put(name, new String(secret.getBytes(UTF_16LE), UTF_16LE));
            }
        }

        @Override
        public void delete(String name) throws PasswordAccessException {
            if (!isOpen() || kept.remove(name) == null) {
                throw new PasswordAccessException("Error code 1168");
            }
        }

        private boolean isOpen() throws PasswordAccessException {
            return switch (login != logins ? Lock.TRIPS : questionsRefused-- > 0 ? Lock.SEEMS_EMPTY : lock) {
                case OPEN -> true;
                case REFUSES -> throw new PasswordAccessException("User canceled the operation.");
                case TRIPS -> throw new NullPointerException();
                case SEEMS_EMPTY -> false;
            };
        }
    }

    private final Map<String, String> kept = new HashMap<>();
    private Lock lock = Lock.OPEN;
    private int questionsRefused;
    private int writesLeft = Integer.MAX_VALUE;
    private boolean started = true;
    private int logins;
    private Instant now = Instant.EPOCH;
    private final SystemKeyring keyring = new SystemKeyring(
            () -> started ? Optional.of(new SplitEntries(new Wallet(), 1280)) : Optional.empty(), () -> now);

    @ParameterizedTest
    @EnumSource(names = "OPEN", mode = EnumSource.Mode.EXCLUDE)
    void aLockedKeychainIsNotAnEmptyOne(Lock locked) {
        keyring.write("hash-key", "first");
        lock = locked;

        assertThatThrownBy(() -> keyring.read("hash-key"))
                .hasMessageContainingAll("locked", "TIDEMARK_SECRET_HASH_KEY");
        assertThatThrownBy(() -> keyring.write("hash-key", "second")).hasMessageContaining("locked");
        assertThatThrownBy(() -> keyring.delete("hash-key")).hasMessageContaining("locked");

        lock = Lock.OPEN;
        assertThat(keyring.read("hash-key")).contains("first");
        assertThat(keyring.read("other")).isEmpty();
        assertThat(kept).containsOnlyKeys("hash-key");
    }

    @Test
    void findsAnEntryWhenOnlyTheFirstQuestionIsRefused() {
        keyring.write("hash-key", "first");
        questionsRefused = 1;

        assertThat(keyring.read("hash-key")).contains("first");
    }

    @Test
    void noticesAKeychainThatStartsLater() {
        kept.put("es.password", "hunter2");
        started = false;
        assertThat(keyring.read("es.password")).isEmpty();

        started = true;
        now = now.plusSeconds(10);
        assertThat(keyring.read("es.password")).contains("hunter2");
    }

    @Test
    void findsItsWayBackToAKeychainThatWasRestarted() {
        keyring.write("es.password", "hunter2");
        logins++;

        assertThatThrownBy(() -> keyring.read("es.password")).isInstanceOf(TidemarkException.class);
        now = now.plusSeconds(300);
        assertThatThrownBy(() -> keyring.read("es.password")).isInstanceOf(TidemarkException.class);
        assertThat(keyring.read("es.password")).contains("hunter2");
    }

    @Test
    void keepsASecretOfAnyLengthAndLeavesNoPartBehind() {
        for (String secret : List.of(
                "k".repeat(2400), "a" + "🔑".repeat(2000), "tidemark-parts 0123abcd 2", "k".repeat(1281), "short")) {
            keyring.write("app.credentials", secret);
            assertThat(keyring.read("app.credentials")).contains(secret);
        }
        assertThat(kept).containsOnly(Map.entry("app.credentials", "short"));

        keyring.write("app.credentials", "k".repeat(2400));
        keyring.delete("app.credentials");
        assertThat(kept).isEmpty();
    }

    @Test
    void aLongSecretOutlivesAFailedAttemptToReplaceIt() {
        keyring.write("app.credentials", "a".repeat(2400));
        writesLeft = 1;

        assertThatThrownBy(() -> keyring.write("app.credentials", "b".repeat(2400)))
                .isInstanceOf(TidemarkException.class);
        assertThat(keyring.read("app.credentials")).contains("a".repeat(2400));
    }
}
