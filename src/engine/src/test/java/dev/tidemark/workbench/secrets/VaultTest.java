package dev.tidemark.workbench.secrets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.secret.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VaultTest {
    private static final Secret HASH_KEY = new Secret(Secret.Origin.KEYCHAIN, Vault.HASH_KEY);

    @TempDir
    Path home;

    private final Map<String, String> entries = new HashMap<>();
    private boolean available = true;
    private boolean locked;

    private final Keychain keychain = new Keychain() {
        @Override
        public boolean isAvailable() {
            return available;
        }

        @Override
        public Optional<String> read(String name) {
            if (locked) {
                throw TidemarkException.unavailable("It is locked.", "", null);
            }
            return Optional.ofNullable(entries.get(name));
        }

        @Override
        public void write(String name, String secret) {
            entries.put(name, secret);
        }

        @Override
        public void delete(String name) {
            entries.remove(name);
        }
    };

    @Test
    void neitherReplacesNorAsksForAHashKeyThatIsLockedAway() {
        Vault vault = vault(Map.of());
        vault.askWith(name -> Optional.of("typed"));
        entries.put(Vault.HASH_KEY, "first");
        locked = true;

        assertThatThrownBy(vault::hashKeyReference).hasMessage("It is locked.");
        assertThatThrownBy(() -> vault.secrets().reveal(HASH_KEY)).hasMessage("It is locked.");
        assertThat(entries).containsEntry(Vault.HASH_KEY, "first");
    }

    @Test
    void asksForAPasswordThatIsLockedAwayOrSaysWhyItIsMissing() {
        Secret password = new Secret(Secret.Origin.KEYCHAIN, "es.password");
        Vault vault = vault(Map.of());
        locked = true;

        assertThatThrownBy(() -> vault.secrets().reveal(password)).hasMessage("It is locked.");
        vault.askWith(name -> Optional.of("typed"));
        assertThat(vault.secrets().reveal(password)).isEqualTo("typed");
    }

    @Test
    void makesNoHashKeyBesideAVariable() {
        vault(Map.of("TIDEMARK_SECRET_HASH_KEY", "first")).hashKeyReference();

        assertThat(entries).isEmpty();
    }

    @Test
    void makesNoHashKeyBesideOneThatWasTyped() {
        Vault vault = vault(Map.of());
        vault.askWith(name -> Optional.of("first"));
        available = false;
        vault.secrets().reveal(HASH_KEY);

        available = true;
        vault.hashKeyReference();
        assertThat(vault.secrets().reveal(HASH_KEY)).isEqualTo("first");
    }

    @ParameterizedTest
    @ValueSource(strings = {"${keychain:hash-key}", "${Keychain: hash-key }"})
    void makesNoHashKeyWhenAnExportHashesAlready(String reference) throws IOException {
        Path exports = Files.createDirectory(home.resolve("exports"));
        Files.writeString(exports.resolve("users.yaml"), "fields:\n  hashKey: " + reference);

        vault(Map.of()).hashKeyReference();
        assertThat(entries).isEmpty();
    }

    @Test
    void aSecretSavedToAKeychainThatCameLateReplacesTheOneInMemory() {
        Vault vault = vault(Map.of());
        available = false;
        vault.keep("es.password", "old");
        available = true;
        vault.keep("es.password", "new");

        assertThat(vault.secrets().reveal(new Secret(Secret.Origin.KEYCHAIN, "es.password")))
                .isEqualTo("new");
    }

    @Test
    void asksAgainOnlyForWhatCouldHaveCausedTheFailure() throws IOException {
        Files.writeString(
                Files.createDirectory(home.resolve("exports")).resolve("a.yaml"),
                "fields: {hashKey: '${keychain:pepper}'}");
        Vault vault = vault(Map.of());
        List<String> asked = new ArrayList<>();
        vault.askWith(name -> {
            asked.add(name);
            return Optional.of("typed");
        });

        for (String code : List.of("needs_migration", "unauthenticated", "hash_key_changed", "stopped")) {
            Stream.of(Vault.HASH_KEY, "pepper", "es.password")
                    .forEach(name -> vault.secrets().reveal(new Secret(Secret.Origin.KEYCHAIN, name)));
            asked.add(code);
            vault.forgetAnswersAfter(code);
        }

        assertThat(String.join(" ", asked))
                .isEqualTo(
                        "hash-key pepper es.password needs_migration unauthenticated es.password hash_key_changed hash-key pepper stopped");
    }

    private Vault vault(Map<String, String> environment) {
        return new Vault(environment, keychain, new SecretUsers(new Home(home)));
    }
}
