package dev.tidemark.internal.export;

/**
 * A gzip file of one row per line.
 *
 * @param name within the store
 * @param bytes before compression
 */
record StagedFile(String name, int batch, long rows, long bytes) {}
