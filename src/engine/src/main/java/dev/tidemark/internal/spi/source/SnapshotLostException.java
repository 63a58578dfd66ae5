package dev.tidemark.internal.spi.source;

/** The server no longer has the snapshot that a batch was being read under. */
public final class SnapshotLostException extends RuntimeException {
    public SnapshotLostException(String message) {
        super(message);
    }
}
