package dev.tidemark.internal.secret;

import com.github.javakeyring.BackendNotSupportedException;
import com.github.javakeyring.Keyring;
import com.github.javakeyring.KeyringStorageType;
import com.github.javakeyring.PasswordAccessException;
import java.util.Optional;
import java.util.regex.Pattern;

/** The macOS Keychain, the Windows Credential Manager, or the Secret Service or KWallet on Linux. */
record NativeEntries(Keyring keyring) implements KeyringEntries {
    private static final String SERVICE = "Tidemark";
    private static final int LONGEST_ON_WINDOWS = 1280;

    /**
     * The library has one exception for every failure, so only its text tells a missing entry. On Windows that holds an
     * error code which the library fetches too late to be relied on, and Windows asks nothing that a user could refuse.
     */
    private static final Pattern MISSING =
            Pattern.compile("No stored credentials match|Password is not in wallet|Error code ");

    static Optional<KeyringEntries> connect() {
        try {
            Keyring keyring = Keyring.create();
            KeyringEntries entries = new NativeEntries(keyring);
            return Optional.of(
                    keyring.getKeyringStorageType() == KeyringStorageType.WINDOWS_CREDENTIAL_STORE
                            ? new SplitEntries(entries, LONGEST_ON_WINDOWS)
                            : entries);
        } catch (BackendNotSupportedException e) {
            return Optional.empty();
        }
    }

    @Override
    public Optional<String> get(String name) throws PasswordAccessException {
        try {
            return Optional.ofNullable(keyring.getPassword(SERVICE, name));
        } catch (PasswordAccessException e) {
            if (MISSING.matcher(String.valueOf(e.getMessage())).lookingAt()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public void set(String name, String secret) throws PasswordAccessException {
        keyring.setPassword(SERVICE, name, secret);
    }

    @Override
    public void delete(String name) throws PasswordAccessException {
        keyring.deletePassword(SERVICE, name);
    }
}
