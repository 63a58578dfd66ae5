package dev.tidemark.internal.export.stage;

/**
 * A gzip file of one row per line.
 *
 * @param name within the store
 * @param bytes before compression
 */
public record StagedFile(String name, int batch, long rows, long bytes) {}
