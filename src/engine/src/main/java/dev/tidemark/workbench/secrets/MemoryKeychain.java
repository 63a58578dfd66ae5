package dev.tidemark.workbench.secrets;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

final class MemoryKeychain implements Keychain {
    private final Map<String, String> entries = new ConcurrentHashMap<>();
    private final boolean available;

    MemoryKeychain(boolean available) {
        this.available = available;
    }

    @Override
    public boolean isAvailable() {
        return available;
    }

    @Override
    public Optional<String> read(String name) {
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
}
