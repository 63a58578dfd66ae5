package dev.tidemark.internal.secret;

import com.github.javakeyring.BackendNotSupportedException;
import com.github.javakeyring.Keyring;
import com.github.javakeyring.PasswordAccessException;
import com.google.common.base.Suppliers;
import dev.tidemark.api.TidemarkException;
import java.util.Optional;
import java.util.function.Supplier;

/** The macOS Keychain, the Windows Credential Manager, or the Secret Service or KWallet on Linux. */
public final class SystemKeyring {
    private static final String SERVICE = "Tidemark";

    private final Supplier<Optional<Keyring>> keyring = Suppliers.memoize(SystemKeyring::connect);

    public boolean isAvailable() {
        return keyring.get().isPresent();
    }

    public synchronized Optional<String> read(String name) {
        try {
            return isAvailable()
                    ? Optional.ofNullable(keyring.get().orElseThrow().getPassword(SERVICE, name))
                    : Optional.empty();
        } catch (PasswordAccessException e) {
            // The library reports a missing entry in the same way as a refusal.
            return Optional.empty();
        }
    }

    public synchronized void write(String name, String secret) {
        try {
            keyring.get().orElseThrow().setPassword(SERVICE, name, secret);
        } catch (PasswordAccessException e) {
            throw refused(name);
        }
    }

    public synchronized void delete(String name) {
        try {
            if (read(name).isPresent()) {
                keyring.get().orElseThrow().deletePassword(SERVICE, name);
            }
        } catch (PasswordAccessException e) {
            throw refused(name);
        }
    }

    private static Optional<Keyring> connect() {
        try {
            return Optional.of(Keyring.create());
        } catch (BackendNotSupportedException e) {
            return Optional.empty();
        }
    }

    private static TidemarkException refused(String name) {
        return TidemarkException.needsFix(
                "The keychain refused to change the entry " + name + ".", "Unlock it, or write ${env:NAME} instead.");
    }
}
