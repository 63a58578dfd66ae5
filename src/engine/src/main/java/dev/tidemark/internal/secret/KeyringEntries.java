package dev.tidemark.internal.secret;

import com.github.javakeyring.PasswordAccessException;
import java.util.Optional;

/** Tidemark's entries in a keychain, as the system's own interface gives them. */
interface KeyringEntries {
    /** Empty if there is no such entry. Some keychains answer so for every entry while they are locked. */
    Optional<String> get(String name) throws PasswordAccessException;

    /** Some keychains do nothing while they are locked, and do not say so. */
    void set(String name, String secret) throws PasswordAccessException;

    void delete(String name) throws PasswordAccessException;
}
