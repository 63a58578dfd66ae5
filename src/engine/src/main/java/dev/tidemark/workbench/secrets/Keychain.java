package dev.tidemark.workbench.secrets;

import java.util.Optional;

/** Where secrets outlive the process without being written to a file. */
public interface Keychain {
    /** The operating system's. It is first contacted when a method is called. */
    static Keychain system() {
        return new SystemKeychain();
    }

    static Keychain inMemory() {
        return new MemoryKeychain(true);
    }

    /** Stands for a machine that has none. */
    static Keychain none() {
        return new MemoryKeychain(false);
    }

    /** The other methods may be called only if this is true. */
    boolean isAvailable();

    /** Empty only if there is no such entry. A keychain that is locked, or refuses, throws. */
    Optional<String> read(String name);

    void write(String name, String secret);

    /** Does nothing if there is no such entry. */
    void delete(String name);
}
