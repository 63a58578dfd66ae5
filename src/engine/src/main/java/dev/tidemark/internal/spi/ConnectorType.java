package dev.tidemark.internal.spi;

import dev.tidemark.internal.settings.key.Keys;

/**
 * One value of {@code type} in a source or a destination. It is registered by a line with its class in {@code
 * META-INF/services/dev.tidemark.internal.spi.ConnectorType}. Every command makes one of each, so making it is cheap and
 * loads no client library.
 */
public interface ConnectorType {
    /** As files write it. */
    String name();

    /** For people. */
    String label();

    /** Its own keys, without {@code type}, {@code connection} and those that all destinations share. */
    Keys keys();
}
