package dev.tidemark.workbench.secrets;

import dev.tidemark.internal.secret.SystemKeyring;
import java.util.Optional;

/** The operating system's keychain, which the library reads too. */
final class SystemKeychain implements Keychain {
    private final SystemKeyring keyring = new SystemKeyring();

    @Override
    public boolean isAvailable() {
        return keyring.isAvailable();
    }

    @Override
    public Optional<String> read(String name) {
        return keyring.read(name);
    }

    @Override
    public void write(String name, String secret) {
        keyring.write(name, secret);
    }

    @Override
    public void delete(String name) {
        keyring.delete(name);
    }
}
