package dev.tidemark.desktop.model;

import dev.tidemark.workbench.connections.Connection;

/** A collection or an index of a source. */
public record Pick(Connection source, String entry) {}
